/** One statistic: how it is measured on the patch in the window, and what it is for the photo and for a prior. */
import { html } from "lit";
import { type Statistics, statisticsOf } from "../../../engine/index.ts";
import { photoChoice } from "../../shared/controls.ts";
import type { Measured } from "../../shared/panels/statistics.ts";
import { cut, squareAt } from "../../shared/square.ts";
import type { TestName } from "../findings.ts";
import { type PatchNotes, patchPanel } from "../panels/patch.ts";
import { colours, reading } from "../panels/words.ts";
import { measurePhoto, priors, side } from "../priors.ts";
import { PhotoView } from "./photo-view.ts";

/** The patch in the window, and what is found when it is measured alone. */
export type Patch = { pixels: Float32Array; statistics: Statistics };

export const sharedLabels = { photo: "The photo", patch: "The patch" };

/** A subclass has these two panels, and a third with the name of its `test`. */
export abstract class MeasureView extends PhotoView<Record<string, string>> {
  protected abstract readonly test: TestName;

  /** How the statistic is measured, for the caption. */
  protected abstract readonly method: string;

  protected abstract patchNotes(patch: Patch): PatchNotes;

  /** Draws the statistic. In `measured` the photo comes first, and then the prior, if there is one. */
  protected abstract plot(measured: Measured[], patch?: Statistics): unknown;

  readonly #patch = this.task(
    () => ({ photo: this.photo.value, left: this.#square?.left, top: this.#square?.top }),
    async ({ photo, left, top }): Promise<Patch> => {
      const pixels = cut(photo, { left, top, side }).data;
      return { pixels, statistics: await statisticsOf(pixels, { side }) };
    },
  );

  readonly #measured = this.task(
    () => ({ photo: this.photo.value, prior: this.host.state.prior }),
    async ({ photo, prior }): Promise<Measured[]> => {
      const { real, predictedBy } = await measurePhoto(photo);
      const own = { name: "Photo", colour: colours.photo, statistics: real };
      if (prior === "none") return [own];
      const statistics = await predictedBy(prior);
      return [own, { name: priors[prior].label, colour: colours.prior, statistics }];
    },
  );

  get #square() {
    return this.photo.value && squareAt(this.photo.value, this.host.state, side);
  }

  protected get chartHeight(): number {
    return this.host.presenting ? 340 : 270;
  }

  override controls() {
    return html`<div class="row">${this.priorChoice()}${photoChoice(this.host)}</div>`;
  }

  panels() {
    const patch = this.#patch.latest;
    const measured = this.#measured.latest;
    return {
      photo: this.windowPanel(this.#square),
      patch: patch && patchPanel(patch.pixels, this.patchNotes(patch)),
      [this.test]:
        measured &&
        html`<div class="stack tight">${this.plot(measured, patch?.statistics)}${reading(this.test, measured)}</div>`,
    };
  }

  override layout(panels: Record<string, unknown>) {
    return html`<div class="measuring">${panels[this.test]}${panels.photo}${panels.patch}</div>`;
  }

  override caption() {
    return `${this.method} Each measurement uses up to 40,000 patches. The priors learned from other photos, and only their
      overall contrast is matched to this one. ${this.photo.latest?.credit ?? ""}`;
  }
}
