/** <patchprior-csm>: the Component Scale Mixture's sampler, step by step, and the experiments of its paper. */
import { unsafeCSS } from "lit";
import { banyaiOrban } from "../../ui/citations.ts";
import { createViews } from "../../ui/view/view.ts";
import { teachingControls } from "../shared/host.ts";
import { type Progress, TeachingFigure } from "../shared/teaching-figure.ts";
import styles from "./csm.css?inline";
import { type CsmHost, fields, opening } from "./fields.ts";
import { stepsPerSweep } from "./moment.ts";
import perceptionStyles from "./perception.css?inline";
import samplerStyles from "./sampler.css?inline";
import { longestRecord } from "./settings.ts";
import { ContourView } from "./views/contour.ts";
import { CorrelationsView } from "./views/correlations.ts";
import { LearningView } from "./views/learning.ts";
import { MixingView } from "./views/mixing.ts";
import { OcclusionView } from "./views/occlusion.ts";
import { SamplerView } from "./views/sampler.ts";
import { TuningView } from "./views/tuning.ts";
import { VarianceView } from "./views/variance.ts";

const views = {
  sampler: SamplerView,
  occlusion: OcclusionView,
  contour: ContourView,
  mixing: MixingView,
  tuning: TuningView,
  variance: VarianceView,
  correlations: CorrelationsView,
  learning: LearningView,
};

export class CsmFigure extends TeachingFigure<typeof fields> {
  static override fields = fields;
  static override views = views;
  static override citations = [banyaiOrban];
  static override opening = opening;
  static override controls = {
    stimulus: "Choice of stimulus",
    contrast: "Contrast",
    orientation: "Orientation",
    noise: "Noise",
    play: "Step and play",
    method: "Choice of sampler",
    steps: "Kind of start and step",
    clamp: "Holding a strength",
    details: "Details button",
    conditional: "Each step’s conditional",
    traces: "Traces",
    model: "Choice of model",
    bar: "The bar or the gap",
    turned: "Turning the discs",
    cell: "Choice of cell",
    component: "Choice of component",
    ...teachingControls,
  };
  static override description = "Sampling in the Component Scale Mixture, a model of the visual cortex";
  static override styles = [TeachingFigure.styles, [styles, samplerStyles, perceptionStyles].map(unsafeCSS)];

  protected readonly views = createViews(views, this as CsmHost);

  protected override beforeDrawing(changed: ReadonlySet<string>): void {
    this.resumeProgress();
    // Other views share the stimulus, so its changes are recorded whichever is on show.
    if (this.loaded) this.views.sampler.changes.follow();
    super.beforeDrawing(changed);
  }

  protected override get progress(): Progress {
    return { view: "sampler", exists: this.state.steps > 0, usesPhoto: this.state.stimulus === "photo" };
  }

  /** A new photo does not restart the chain, which follows it as it does any change of stimulus. */
  protected override restartProgress(cause: "seed" | "photo"): void {
    if (cause === "seed") this.set({ steps: 0 });
  }

  /** If the record of changes is too long for an address, a link leaves it out and starts the chain from step 0. */
  override get parameters(): Record<string, string> {
    const { steps: _, changes = "", ...others } = super.parameters;
    return changes.length > longestRecord ? { view: this.viewName, ...others } : super.parameters;
  }

  /** Pauses, and takes one step. */
  step(): void {
    this.#showSampler().step();
  }

  /** Pauses, and steps to the end of the sweep. */
  sweep(): void {
    this.#showSampler().step(stepsPerSweep(this.state.method));
  }

  /** Pauses, and undoes one step, or the change of stimulus or clamp that followed it. */
  back(): void {
    this.#showSampler().back();
  }

  /** Returns the chain to its first guess at the present stimulus. `reset()` returns every setting too. */
  restart(): void {
    this.#showSampler().restart();
  }

  play(): void {
    this.#showSampler().play();
  }

  pause(): void {
    this.views.sampler.playback.pause();
  }

  override reset(): void {
    this.views.sampler.changes.forget();
    this.requestUpdate();
    super.reset();
  }

  #showSampler() {
    this.set({ view: "sampler" });
    return this.views.sampler.playback;
  }
}

customElements.define("patchprior-csm", CsmFigure);
