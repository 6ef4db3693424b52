/** <patchprior-mixture>: the Gaussian mixture's components, its samples, its work on a photo, and its training. */
import { css, html, nothing } from "lit";
import type { Overview } from "#wasm/engine";
import { message } from "../../ui/controls.ts";
import { bundledModel, type Model, modelFrom } from "../patches/models.ts";
import { PatchFigure, patchControls } from "../patches/patch-figure.ts";
import type { Spot } from "../shared/spot-picker.ts";
import { fadeByContrast } from "./component.ts";
import { componentsView } from "./components-view.ts";
import { fields, mostSteps } from "./fields.ts";
import { leavesView } from "./leaves-view.ts";
import { photoView } from "./photo-view.ts";
import { samplesView } from "./samples-view.ts";
import { trainView } from "./train-view.ts";

/** A mixture, and what is known about each of its components in order of weight. Portraits lie in [-1, 1]. */
export type Mixture = Overview & { model: Model };

const views = {
  components: componentsView,
  samples: samplesView,
  leaves: leavesView,
  photo: photoView,
  train: trainView,
};

/** Far above any model that `patchprior train` makes by default, and small enough to read at once. */
const largestModel = 200e6;

export class MixtureFigure extends PatchFigure<typeof fields> {
  static override fields = fields;
  static override controls = {
    ...patchControls,
    component: "Choice of component",
    grid: "Number of samples",
    layer: "Layers",
    train: "Training",
    model: "Model files",
  };
  static override description = "Inside a Gaussian mixture model of natural image patches";
  static override styles = [
    PatchFigure.styles,
    css`
      .cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(128px, 1fr)); gap: 8px 12px; }
      .patch { display: flex; flex-wrap: wrap; gap: 0 var(--gap); align-items: center; }
      .patch > div { flex: 0 1 230px; }
      .patch > p { flex: 1 1 130px; }
      .thumbnail { max-width: 100%; max-height: 160px; }
      .key { display: flex; flex-wrap: wrap; gap: 2px 12px; align-items: center; }
      .key span { display: inline-flex; gap: 5px; align-items: center; }
      .key i { width: 12px; height: 12px; border-radius: 3px; }
      .key canvas { width: 120px; height: 12px; border-radius: 3px; }
    `,
  ];

  #own?: { model: Model; name: string };
  #hovered: Spot | null = null;
  #askedToPlay = false;

  /** Takes one step of EM, in the training view. */
  step(): void {
    this.set({ view: "train", steps: Math.min(this.state.steps + 1, mostSteps) });
  }

  /** Takes steps until paused, starting afresh if there are none left. */
  play(): void {
    this.#askedToPlay = true;
    this.set({ view: "train", playing: true, steps: this.state.steps % mostSteps });
  }

  pause(): void {
    this.set({ playing: false });
  }

  /** Shows the mixture in a model file instead of the bundled one. */
  openModel(file: Blob | Uint8Array, name = file instanceof File ? file.name : "your model"): Promise<void> {
    return this.run("open model", async (signal) => {
      const blob = new Blob([file as BlobPart]);
      if (blob.size > largestModel) {
        throw new Error("This file is over 200 MB, too large for a model. Choose another.");
      }
      const bytes = new Uint8Array(await blob.arrayBuffer());
      const model = modelFrom(async () => bytes);
      await model.components();
      signal.throwIfAborted();
      this.#own = { model, name };
      this.set({ view: "components", component: 0, playing: false });
    });
  }

  /** Returns to the bundled mixture. */
  closeModel(): void {
    this.#own = undefined;
    this.requestUpdate();
  }

  override reset(): void {
    this.closeModel();
    super.reset();
  }

  /** The mixture on show, once it has loaded. */
  get mixture(): Mixture | undefined {
    const model = this.#own?.model ?? bundledModel("gmm", this.side);
    const mixture = this.derived.get("mixture", [model], async () => {
      const overview = await (await model.components()).overview();
      return { ...overview, model, portraits: fadeByContrast(overview) };
    });
    return mixture?.model === model ? mixture : undefined;
  }

  /** The spot under the mouse, or else the chosen one. */
  get spot(): Spot {
    return this.#hovered ?? this.state;
  }

  hover(spot: Spot | null): void {
    this.#hovered = spot;
    this.requestUpdate();
  }

  override pointAt(spot: Spot): void {
    this.hover(null);
    super.pointAt(spot);
  }

  override renderSide() {
    return this.#own ? nothing : super.renderSide();
  }

  protected override load(): Promise<void> {
    if (this.reducedMotion && !this.#askedToPlay) this.pause();
    return super.load();
  }

  protected renderView() {
    const { view } = this.state;
    return html`${view === "train" ? nothing : this.#renderSource()}${views[view](this)}`;
  }

  #renderSource() {
    if (!this.#own) return this.renderMissingSide();
    const action = { label: "Use the bundled one", onClick: () => this.closeModel() };
    return message({ text: `Showing ${this.#own.name}.`, action });
  }
}

customElements.define("patchprior-mixture", MixtureFigure);
