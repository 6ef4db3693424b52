/** A small mixture learning from one photo, a step of EM at a time. */
import { html, nothing } from "lit";
import type { Image, Snapshot, Training } from "../../../engine/index.ts";
import { button } from "../../../ui/controls.ts";
import { download } from "../../../ui/download.ts";
import { Playback } from "../../../ui/view/playback.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { photoChoice, resampleButton, sliderFor } from "../../shared/controls.ts";
import { photoTask, pick } from "../../shared/host.ts";
import { mostSteps } from "../fields.ts";
import type { MixtureHost } from "../host.ts";
import { fitPanel, learnersPanel, sourcePanel } from "../panels/training.ts";
import { type Destination, trainingSide } from "../trainer.ts";
import { modelPicker } from "./controls.ts";

const labels = { learners: "The components", fit: "Fit to the photo", source: "The photo" };

type Stage = Snapshot & { gaussianBits: number; photo: Image; assignments: Uint8Array };

export class TrainView extends View<MixtureHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    A mixture learns by repeating two moves: share the photo’s patches among its components, then refit each component to
    its share. This is expectation-maximisation (EM). Each colour is one component, and at first they differ only in
    contrast. Press Play, and watch them divide up the photo’s smooth areas, textures and edges.`;

  readonly #photo = photoTask(this);

  readonly #progress = this.task(
    () => this.#destination,
    async (destination, { signal, report }: Work<Stage>) => {
      const read = async (training: Training) => ({
        ...(await training.snapshot()),
        gaussianBits: training.gaussianBits,
        photo: destination.photo,
        assignments: await training.assignments(),
      });
      const progress = await this.host.trainer.reach(destination, read, async (training) => {
        report(await read(training));
        await this.host.nextFrame();
        signal.throwIfAborted();
      });
      this.host.emit("step", { steps: progress.steps, bits: progress.bits[progress.steps] });
      return progress;
    },
  );

  override readonly playback: Playback = new Playback(this.host, {
    last: mostSteps,
    isDrawn: () => this.#progress.done,
    pace: () => ({ rate: 5, stride: 1 }),
  });

  get #destination() {
    return { photo: this.#photo.value, ...pick(this.host, "count", "seed", "steps") };
  }

  override controls() {
    const { host } = this;
    const count = sliderFor(host, "count", {
      label: "Components",
      min: 1,
      max: 32,
      group: "train",
      onChange: (count) => host.set({ count, steps: 0 }),
    });
    return html`
      <div class="row">${host.shows("train") ? this.playback.buttons("play") : nothing}${this.#modelButtons()}</div>
      <div class="row">${photoChoice(host)}${count}${resampleButton(host, "New start")}</div>
    `;
  }

  #modelButtons() {
    const { host } = this;
    if (!host.shows("model")) return nothing;
    const save = () =>
      host.run("save", async () => {
        const file = await host.trainer.reach(this.#destination as Destination, (training) =>
          training.save(),
        );
        download("my-gmm-8.safetensors", new Blob([file as BlobPart]));
      });
    const disabled = !this.#photo.value;
    return html`
      ${button({ label: "Explore it", disabled, onClick: () => host.explore() })}
      ${button({ label: "Download model", icon: "download", disabled, onClick: save })} ${modelPicker(host)}
    `;
  }

  panels() {
    const progress = this.#progress.latest;
    return {
      learners: progress && learnersPanel(progress, trainingSide),
      fit: progress && fitPanel(progress.bits, progress.gaussianBits),
      source: progress && sourcePanel(progress.photo, progress.assignments, trainingSide),
    };
  }

  override layout({ learners, fit, source }: Panels<typeof labels>) {
    return html`<div class="split leading" .style=${"--left: 0.8fr"}>${source}<div class="stack">${learners}${fit}</div></div>`;
  }

  override slide({ learners, fit, source }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1.15fr 1.4fr 0.9fr"}>${source}${learners}${fit}</div>`;
  }

  override caption() {
    return html`${this.#photo.latest?.credit} A higher likelihood is a better fit.
      Each step here uses 4,000 of the photo’s 8×8 patches; the paper takes 4,000 steps of
      20,000 from 200 photos. A downloaded model also works with <code>patchprior denoise --model</code>.`;
  }
}
