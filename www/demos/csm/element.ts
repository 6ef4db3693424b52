/** <patchprior-csm>: the Component Scale Mixture's sampler, step by step, and the experiments of its paper. */
import { unsafeCSS } from "lit";
import { TeachingFigure, teachingControls } from "../shared/teaching-figure.ts";
import styles from "./csm.css?inline";
import { contourView } from "./experiments/contour-view.ts";
import { correlationsView } from "./experiments/correlations-view.ts";
import { learningView } from "./experiments/learning-view.ts";
import { mixingView } from "./experiments/mixing-view.ts";
import { tuningView } from "./experiments/tuning-view.ts";
import { varianceView } from "./experiments/variance-view.ts";
import { fields, mostSteps } from "./fields.ts";
import { loadAnatomy } from "./model.ts";
import { Run, stepsPerSweep } from "./sampler/run.ts";
import samplerStyles from "./sampler/sampler.css?inline";
import { play } from "./sampler/transport.ts";
import { samplerView } from "./sampler/view.ts";

const views = {
  sampler: samplerView,
  mixing: mixingView,
  tuning: tuningView,
  variance: varianceView,
  correlations: correlationsView,
  contour: contourView,
  learning: learningView,
};

export class CsmFigure extends TeachingFigure<typeof fields> {
  static override fields = fields;
  static override controls = {
    stimulus: "Choice of stimulus",
    contrast: "Contrast",
    orientation: "Orientation",
    play: "Step and play",
    method: "Choice of sampler",
    conditional: "Each step’s conditional",
    traces: "Traces",
    cell: "Choice of cell",
    component: "Choice of component",
    ...teachingControls,
  };
  static override description = "Sampling in the Component Scale Mixture, a model of the visual cortex";
  static override styles = [TeachingFigure.styles, unsafeCSS(styles), unsafeCSS(samplerStyles)];

  chain = new Run();
  /** Whether `play()` has been called. Without it, reduced motion overrules the `playing` attribute. */
  #asked = false;

  /** Pauses, and takes one step. */
  step(): void {
    this.#goTo(this.state.steps + 1);
  }

  /** Pauses, and steps to the end of the sweep. */
  sweep(): void {
    const { steps, method } = this.state;
    this.#goTo(steps + stepsPerSweep(method) - (steps % stepsPerSweep(method)));
  }

  /** Pauses, and undoes one step. It stops where the stimulus last changed. */
  back(): void {
    this.#goTo(Math.max(this.chain.earliest, this.state.steps - 1));
  }

  /** Returns the chain to its first guess at the present stimulus. `reset()` returns every setting too. */
  restart(): void {
    this.#goTo(0);
  }

  play(): void {
    this.#asked = true;
    this.set({ view: "sampler", playing: true, steps: this.state.steps % mostSteps });
  }

  pause(): void {
    this.set({ playing: false });
  }

  override reset(): void {
    // The old chain may have seen other stimuli on its way.
    this.chain = new Run();
    this.requestUpdate();
    super.reset();
  }

  override resample(): void {
    this.set({ steps: 0 });
    super.resample();
  }

  #goTo(steps: number): void {
    this.set({ view: "sampler", playing: false, steps: Math.min(steps, mostSteps) });
  }

  protected override stateChanged(names: ReadonlySet<keyof typeof fields>): void {
    if (!names.has("playing") && !names.has("view")) return;
    if (this.reducedMotion && !this.#asked) this.pause();
    if (this.state.playing && this.state.view === "sampler") this.run("play", (signal) => play(this, signal));
    else this.cancel("play");
  }

  protected renderView() {
    const anatomy = this.derived.get("anatomy", [], () => loadAnatomy());
    return anatomy ? views[this.state.view](this, anatomy) : this.renderLoading();
  }
}

customElements.define("patchprior-csm", CsmFigure);
