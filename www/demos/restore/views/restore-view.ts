/** What the views share: a square of the photo, the choice of prior, and restoring at a pace that can be watched. */
import { html, nothing } from "lit";
import { type Image, psnr, type RestoreOptions, type RestorePrior, restore } from "../../../engine/index.ts";
import { photoImage } from "../../../ui/canvas.ts";
import { button, segmented } from "../../../ui/controls.ts";
import { demoAddress } from "../../../ui/figure/site.ts";
import { picture } from "../../../ui/panels.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { photoChoice, resampleButton } from "../../shared/controls.ts";
import { photoTask } from "../../shared/host.ts";
import { spotPicker } from "../../shared/panels/spot-picker.ts";
import { cut, type Spot, squareAt } from "../../shared/square.ts";
import type { RestoreHost } from "../fields.ts";
import {
  type Answer,
  damagedPanel,
  type Erased,
  hiddenInk,
  imageCanvas,
  widest,
} from "../panels/pictures.ts";
import { type Drawn, sketch } from "../panels/sketch.ts";
import { padSide, readStrokes, writeStrokes } from "../strokes.ts";

const priors: Record<RestorePrior, { name: string; knows: string }> = {
  white: {
    name: "White noise",
    knows: "White noise knows only how bright pixels are on average. Neighbours tell it nothing.",
  },
  gaussian: {
    name: "Gaussian",
    knows: "One Gaussian knows that neighbours are alike, but knows nothing of edges.",
  },
  mixture: {
    name: "Mixture",
    knows: "The mixture knows hundreds of kinds of small patch: edges, lines, textures and plain areas.",
  },
};

/** The least time from one pass to the next, in milliseconds. */
const passTime = 50;

type StrokesField = "strokes" | "hole";

export abstract class RestoreView<Labels> extends View<RestoreHost, Labels> {
  readonly #photo = photoTask(this);
  /** What Clear removed, for Undo to bring back. */
  readonly #cleared: string[] = [];

  readonly #photoImage = this.task(
    () => ({ photo: this.#photo.value }),
    async ({ photo }) => photoImage(photo),
  );

  /** The square that is damaged. Its place is given as separate numbers, since a task compares its inputs with `===`. */
  protected readonly scene = this.task(
    () => {
      const photo = this.#photo.value;
      const side = photo && Math.min(padSide, photo.width, photo.height);
      const { left, top } = (photo && side && squareAt(photo, this.host.state, side)) || {};
      return { photo, left, top, side };
    },
    async ({ photo, ...square }) => {
      const clean = cut(photo, square);
      return { photo, square, clean, image: photoImage(clean) };
    },
  );

  /** Restores `damaged` with the chosen prior, reports each pass, and scores the last against `clean`. */
  protected async restoreInPasses(
    damaged: Image,
    clean: Image,
    options: RestoreOptions,
    { signal, report }: Work<Answer>,
  ) {
    const { host } = this;
    let pass = 0;
    let due = 0;
    const onPass = async (image: Image) => {
      pass++;
      // A Gaussian has nothing to show until its answer is exact.
      if (options.prior !== "mixture" || (host.reducedMotion && pass > 1)) return;
      while (performance.now() < due) await host.nextFrame();
      due = performance.now() + passTime;
      if (!signal.aborted) report({ image: photoImage(image), pass });
      host.emit("pass", { pass });
      await host.seen();
    };
    const restored = await restore(damaged, { ...options, quality: "fast", signal, onPass });
    const score = await psnr(clean.data, restored.data);
    signal.throwIfAborted();
    host.emit("result", { prior: options.prior, psnr: score });
    return { image: photoImage(restored), pass, psnr: score };
  }

  /** The damaged picture with a brush over it, whose strokes are added to `field`. */
  protected brushPanel(
    field: StrokesField,
    brush: { label: string; width: number },
    { image, hidden }: Erased,
  ) {
    const onDraw = ({ stroke, extendsLast }: Drawn) => {
      const earlier = readStrokes(this.host.state[field]).slice(0, extendsLast ? -1 : undefined);
      this.host.set({ [field]: writeStrokes([...earlier, stroke]) });
    };
    return damagedPanel(sketch({ ...brush, image, ink: hiddenInk, onDraw }), hidden, "Draw to erase more.");
  }

  protected strokeButtons(field: StrokesField) {
    const text = this.host.state[field];
    const undo = () => {
      const before = text ? writeStrokes(readStrokes(text).slice(0, -1)) : this.#cleared.pop();
      this.host.set({ [field]: before });
    };
    const clear = () => {
      this.#cleared.push(text);
      this.host.set({ [field]: "" });
    };
    return html`<div class="row tight">
      ${button({ label: "Undo", disabled: !text && this.#cleared.length === 0, onClick: undo })}
      ${button({ label: "Clear", disabled: !text, onClick: clear })}
    </div>`;
  }

  /** Whether another seed gives another picture. */
  protected get isRandom(): boolean {
    return true;
  }

  /** `own` are the view's own controls. */
  protected controlsWith(own: unknown = nothing) {
    const { host } = this;
    const options = Object.entries(priors).map(([prior, { name }]) => [prior as RestorePrior, name] as const);
    const prior = segmented({
      label: "Prior",
      value: host.state.prior,
      options,
      onChange: (prior) => host.set({ prior }),
    });
    return html`<div class="row">${host.shows("prior") ? prior : nothing}${own}</div>`;
  }

  /** The undamaged square. For the reader's own photo it shows the whole photo, on which the square can be moved. */
  protected originalPanel() {
    const { latest: scene } = this.scene;
    const image = this.#photoImage.latest;
    if (!scene || !image) return undefined;
    if (!this.host.ownPhoto)
      return picture({ title: "The original", body: imageCanvas("The original", scene.image), widest });
    const { square } = scene;
    const onChoose = (spot: Spot) => this.host.pointAt(spot);
    const body = spotPicker({ label: "The square to restore", image, square, stride: 8, onChoose });
    return picture({ title: "Your photo", body, caption: "Click to move the square.", widest });
  }

  override layout(panels: Panels<Labels>) {
    return html`<div class="story">${Object.values(panels)}</div>`;
  }

  override slide(panels: Panels<Labels>) {
    return this.layout(panels);
  }

  override below() {
    const { host } = this;
    const toBrush = html`<p class="to-brush prose">
      This figure works on a small grey square. To repair a photo of your own, in colour and at full size, use the
      <a href=${demoAddress("denoise", { brush: "true" })} target="_blank">denoiser’s Repair brush</a>.
    </p>`;
    return html`<p class="finding note">${priors[host.state.prior].knows}</p>
      <div class="row">${photoChoice(host)}${this.isRandom ? resampleButton(host, "Again") : nothing}</div>
      ${host.shows("photo") ? toBrush : nothing}`;
  }

  /** The caption: how the chosen prior's answer is found, and the photo's credit. `ofMixture` describes the mixture's method. */
  protected methodCaption(ofMixture: string): string {
    const credit = this.#photo.latest?.credit ?? "";
    const exact = "This prior is one Gaussian over the whole picture, so its answer is worked out exactly.";
    return `${this.host.state.prior === "mixture" ? ofMixture : exact} ${credit}`;
  }
}

export const splittingCaption = `Each pass denoises the picture with the mixture, then makes it agree with what was seen. This departs
  from Zoran and Weiss’s method by also carrying what one pass removed into the next.`;
