/** Reverse diffusion: pure noise becomes patches, while the components that could be responsible dwindle. */
import { html } from "lit";
import { type DiffusionLevel, diffusionSteps } from "../../../engine/index.ts";
import { finding } from "../../../ui/panels.ts";
import { clockOf, Playback } from "../../../ui/view/playback.ts";
import type { Work } from "../../../ui/view/task.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { resampleButton, sliderFor } from "../../shared/controls.ts";
import { diffusedPatches } from "../fields.ts";
import { diffusionFinding } from "../findings.ts";
import { dwindlingPanel, filmPanel, guessPanel, noisyPanel, suspectsPanel } from "../panels/diffusion.ts";
import { playbackWith } from "./controls.ts";
import { type Mixture, MixtureView } from "./mixture-view.ts";

const labels = {
  film: "One patch, from noise",
  noisy: "The noisy patches",
  guess: "The best guesses",
  suspects: "The possible components",
  dwindling: "How many are possible",
};

/** The levels so far, from pure noise. */
type Run = { mixture: Mixture; levels: DiffusionLevel[] };

export class DiffusionView extends MixtureView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    Start from pure noise. Guess the clean patch behind it, move a little towards that guess, and repeat. Image
    generators work in this way, which is called diffusion, but here you can see inside. At first any of the model’s
    components, its kinds of patch, could be behind the noise. As the noise falls, most of them drop out.`;

  readonly #run = this.task(
    () => ({ mixture: this.mixture.value, seed: this.host.state.seed }),
    async ({ mixture, seed }, { signal, report }: Work<Run>) => {
      let run: Run = { mixture, levels: [] };
      for await (const level of mixture.prior.diffuse(diffusedPatches, seed)) {
        signal.throwIfAborted();
        run = { mixture, levels: [...run.levels, level] };
        report(run);
        await this.host.seen();
      }
      return run;
    },
  );

  override readonly playback: Playback = new Playback(
    clockOf(this.host, { steps: "time", playing: "diffusing" }),
    {
      last: diffusionSteps,
      earliest: () => 0,
      isDrawn: () => (this.#run.value?.levels.length ?? 0) > this.host.state.time,
      pace: () => ({ rate: 7 }),
    },
  );

  #scrub(time: number): void {
    this.host.set({ time, diffusing: false });
  }

  override controls() {
    const { host } = this;
    const onChange = (time: number) => this.#scrub(time);
    const scrubber = sliderFor(host, "time", { label: "Time", max: diffusionSteps, group: "play", onChange });
    const playback = playbackWith(host, this.playback, scrubber);
    return this.controlsWithSource(playback, resampleButton(host, "New noise"));
  }

  panels() {
    const run = this.mixture.value && this.#run.latest;
    if (!run) return {};
    const { mixture, levels } = run;
    const time = Math.min(this.host.state.time, levels.length - 1);
    const moment = { levels, time, side: mixture.side, followed: this.host.state.follow - 1 };
    const onFollow = (patch: number) => this.host.set({ follow: patch + 1 });
    return {
      film: filmPanel(moment, (time) => this.#scrub(time)),
      noisy: noisyPanel(moment, onFollow),
      guess: guessPanel(moment, onFollow),
      suspects: suspectsPanel(moment, mixture),
      dwindling: dwindlingPanel(moment),
    };
  }

  override layout({ film, noisy, guess, suspects, dwindling }: Panels<typeof labels>) {
    return html`<div class="film">${film}</div>
      <div class="split leading" .style=${"--left: 0.9fr"}>
        <div class="pair">${noisy}${guess}</div><div class="columns" .style=${"--column: 200px"}>${suspects}${dwindling}</div>
      </div>`;
  }

  override below() {
    const end = this.host.state.time === diffusionSteps && this.#run.value?.levels[diffusionSteps];
    return finding(end && diffusionFinding(end.perplexities));
  }

  override caption() {
    return `The guess is the posterior mean. For a mixture it is exact, and so is the score function that follows from it.
      The ${diffusionSteps} steps only approximate a continuous process.
      Noise is in grey levels, and noisy patches are dimmed to fit the grey scale.
      The count of components is their perplexity: how many equally likely ones would leave as much uncertainty.`;
  }
}
