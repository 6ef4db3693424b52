/** The two samplers side by side on one stimulus, with their effective sample sizes. */
import { html, nothing } from "lit";
import type { Chain, Csm, State } from "../../../engine/index.ts";
import { finding } from "../../../ui/panels.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { mixingFinding } from "../findings.ts";
import { sharedModel } from "../model.ts";
import { contrastTracePanel, effectiveSizePanel, methods, type Round } from "../panels/mixing.ts";
import { recipeOf, render } from "../stimulus.ts";
import { ExperimentView } from "./experiment.ts";
import { StimulusControls } from "./stimulus-controls.ts";

const labels = { contrast: "The contrast, sweep by sweep", worth: "Effective sample size" };

const rounds = 25;
const sweepsInRound = 8;
const sweeps = rounds * sweepsInRound;

export class MixingView extends ExperimentView<typeof labels, Round[]> {
  static panels = labels;

  readonly explanation = `
    Both samplers explore the same explanations, but not equally fast. Gibbs takes small steps: with the cells held
  still, z can barely move, and with z held still, neither can they. Hamiltonian Monte Carlo (HMC) averages the cells out
    and takes long steps. The effective sample size says how many independent draws a trace is worth.`;

  readonly #stimulus = new StimulusControls(this);

  readonly #pixels = this.task(
    () => recipeOf(this.host, this.host.state.stimulus),
    async (recipe) => render(await sharedModel(), recipe),
  );

  protected readonly measurements = this.measure(
    "mixing",
    rounds,
    () => ({ stimulus: this.#pixels.value, seed: this.host.state.seed }),
    async (csm, { stimulus, seed }) => {
      const chains = await Promise.all(methods.map(({ method }) => csm.chain(stimulus, { method, seed })));
      const histories = chains.map((): State[] => []);
      return () => Promise.all(chains.map((chain, index) => advance(csm, chain, histories[index])));
    },
  );

  override controls() {
    return html`<div class="row">${this.#stimulus.choice()} ${this.#stimulus.sliders()}</div>
      ${this.host.presenting ? nothing : this.#stimulus.source()}
      <div class="row">${this.runControls()}</div>`;
  }

  panels() {
    return {
      contrast: contrastTracePanel(this.results, sweeps),
      worth: effectiveSizePanel(this.results.at(-1) ?? [], sweeps),
    };
  }

  override layout({ contrast }: Panels<typeof labels>) {
    return contrast;
  }

  override below({ worth }: Panels<typeof labels>) {
    const sizes = this.results.at(-1)?.map(({ worth }) => worth.z) ?? [];
    return html`<div class="columns">${worth}${finding(this.measurements.done && mixingFinding(sweeps, sizes))}</div>`;
  }

  override slide({ contrast, worth }: Panels<typeof labels>) {
    return html`<div class="stage">${this.#stimulus.source()}${contrast}${worth}</div>`;
  }

  override caption() {
    return "Gibbs is the paper’s sampler. HMC is not in the paper; the experiments here use it.";
  }
}

/** Runs one round, and adds it to the chain's `history`. */
async function advance(csm: Csm, chain: Chain, history: State[]): Promise<Round> {
  const fresh = await Promise.all(Array.from({ length: sweepsInRound }, () => chain.sweep()));
  history.push(...fresh);
  const worth = (read: (state: State) => number) => csm.effectiveSampleSize(Float32Array.from(history, read));
  const strengths = await Promise.all(Array.from(history[0].g, (_, k) => worth(({ g }) => g[k])));
  return { z: fresh.map(({ z }) => z), worth: { z: await worth(({ z }) => z), g: Math.min(...strengths) } };
}
