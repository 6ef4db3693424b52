/** <patchprior-mixture>: the Gaussian mixture's components, its samples, its work on a photo, its training, and dead leaves. */
import { unsafeCSS } from "lit";
import { loadPrior, type Prior } from "../../engine/index.ts";
import { createViews } from "../../ui/view/view.ts";
import type { GreyPhoto } from "../shared/grey-photo.ts";
import { patchControls } from "../shared/host.ts";
import { type Progress, TeachingFigure } from "../shared/teaching-figure.ts";
import { fields } from "./fields.ts";
import type { MixtureHost } from "./host.ts";
import styles from "./mixture.css?inline";
import { Trainer } from "./trainer.ts";
import { ComponentsView } from "./views/components.ts";
import { DiffusionView } from "./views/diffusion.ts";
import { FallingView } from "./views/falling.ts";
import { LeavesView } from "./views/leaves.ts";
import { PhotoView } from "./views/photo.ts";
import { SamplesView } from "./views/samples.ts";
import { TrainView } from "./views/train.ts";

const views = {
  components: ComponentsView,
  samples: SamplesView,
  leaves: LeavesView,
  photo: PhotoView,
  train: TrainView,
  diffusion: DiffusionView,
  falling: FallingView,
};

/** In bytes. It is far above any model that `patchprior train` makes by default, and small enough to read at once. */
const largestModel = 200e6;

export class MixtureFigure extends TeachingFigure<typeof fields> implements MixtureHost {
  static override fields = fields;
  static override views = views;
  static override opening = { view: "photo", layer: "component", sigma: 10 };
  static override controls = {
    ...patchControls,
    component: "Choice of component",
    grid: "Number of samples",
    layer: "Layers",
    train: "Training",
    play: "Play and scrub",
    model: "Model files",
  };
  static override description = "Inside a Gaussian mixture model of natural image patches";
  static override styles = [TeachingFigure.styles, unsafeCSS(styles)];

  readonly trainer = new Trainer();
  openedModel: { name: string; prior: Prior } | undefined;
  trainedOn: GreyPhoto | undefined;
  protected readonly views = createViews(views, this as MixtureHost);

  /** Takes one step of the diffusion or of the falling leaves, if one is on show. Otherwise it shows training, and steps that. */
  step(): void {
    this.#showPlayable().playback.advance();
  }

  /** Takes steps until paused, starting afresh if there are none left. */
  play(): void {
    this.#showPlayable().playback.play();
  }

  pause(): void {
    this.views[this.#playable].playback.pause();
  }

  get #playable() {
    const view = this.viewName;
    return view === "diffusion" || view === "falling" ? view : "train";
  }

  #showPlayable() {
    const view = this.#playable;
    this.set({ view });
    return this.views[view];
  }

  protected override get progress(): Progress {
    return { view: "train", exists: this.state.steps > 0, usesPhoto: true };
  }

  protected override restartProgress(): void {
    this.views.train.playback.restart();
  }

  /** Shows the mixture in a model file instead of the bundled one. */
  openModel(file: Blob | Uint8Array, name = file instanceof File ? file.name : "your model"): Promise<void> {
    return this.run("open model", async (signal) => {
      const blob = new Blob([file as BlobPart]);
      if (blob.size > largestModel)
        throw new Error("This file is over 200 MB, too large for a model. Choose another.");
      const loaded = await loadPrior(new Uint8Array(await blob.arrayBuffer()));
      const prior = loaded.kind === "dead-leaves" ? await loaded.gallery() : loaded;
      // This refuses a prior that is not a mixture.
      await prior.component(0);
      signal.throwIfAborted();
      this.closeModel();
      this.openedModel = { name, prior };
      this.set({ view: "components", component: 0, playing: false });
    });
  }

  /** Returns to the bundled mixture. */
  closeModel(): void {
    this.openedModel = undefined;
    this.removeAttribute("trained");
    this.requestUpdate();
  }

  /** Shows the components of the mixture in training. */
  explore(): void {
    this.#adoptTraining();
    this.set({ view: "components", component: 0, playing: false });
  }

  override get parameters(): Record<string, string> {
    const { trained, ...others } = super.parameters;
    return trained && !this.trainedOn ? { ...others, trained } : others;
  }

  override get leftOut(): string | undefined {
    if (!this.openedModel && !this.trainedOn) return super.leftOut;
    const model = this.openedModel
      ? "The model that you opened"
      : "The mixture that you trained on your own photo";
    return `${model} stays here: others will see the bundled one instead.`;
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    if (name === "trained") {
      this.openedModel = undefined;
      this.trainedOn = undefined;
      this.requestUpdate();
    }
    super.attributeChangedCallback(name, old, text);
  }

  /** Once the other views show a trained mixture, they follow any further training. */
  protected override stateChanged(names: ReadonlySet<string>): void {
    const { view, trained, steps } = this.state;
    const moved = ["photo", "count", "seed", "steps"].some((name) => names.has(name));
    if (view === "train" && trained !== "none" && steps > 0 && moved) this.#adoptTraining();
  }

  #adoptTraining(): void {
    const { photo, count, seed, steps } = this.state;
    this.set({ trained: [photo, count, seed, steps] });
    this.trainedOn = this.ownPhoto;
  }
}

customElements.define("patchprior-mixture", MixtureFigure);
