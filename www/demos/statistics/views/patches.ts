/** A window on the photo, cut into patches, beside a prior's samples. */
import { html, nothing } from "lit";
import { cutPatches, removeMeans } from "../../../engine/index.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { photoChoice, resampleButton } from "../../shared/controls.ts";
import { aboutMean, sampleScale, sheet } from "../../shared/panels/sheet.ts";
import { cut, type Square, squareAt } from "../../shared/square.ts";
import { priors, samplesOf, side } from "../priors.ts";
import { Glide } from "./glide.ts";
import { PhotoView } from "./photo-view.ts";

const labels = {
  window: "The window",
  cut: "The patches",
  centred: "Without their brightness",
  dreams: "The prior’s samples",
};

/** How many patches make a row of the window, in a photo that is large enough. */
const across = 6;

export class PatchesView extends PhotoView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    Drag the window over the photo. It cuts out patches of 8 by 8 pixels. In most photos, many are nearly blank and a few hold an edge.
    A prior is a guess at which patches are common, and we can draw samples from it. Which prior’s could pass for real?`;

  readonly #glide = new Glide(this, () => this.photo.value !== undefined);

  readonly #cut = this.task(
    () => {
      const { left, top, side: length } = this.#square ?? {};
      return { photo: this.photo.value, left, top, length };
    },
    async ({ photo, left, top, length }) => {
      const patches = await cutPatches(cut(photo, { left, top, side: length }), side, { stride: side });
      return { patches, centred: await removeMeans(patches, side) };
    },
  );

  readonly #samples = this.task(
    () => ({ prior: this.host.state.prior, seed: this.host.state.seed }),
    async ({ prior, seed }) =>
      prior === "none"
        ? null
        : { name: priors[prior].label, patches: await samplesOf(prior, across ** 2, seed) },
  );

  get #square(): Square | undefined {
    const photo = this.photo.value;
    if (!photo) return undefined;
    const { x, y } = this.host.state;
    // The glide starts to one side, whichever has more room.
    const spot = { x: x + Math.sign(0.5 - x) * 0.3 * this.#glide.remaining, y };
    const fitting = Math.floor(Math.min(photo.width, photo.height) / side);
    return squareAt(photo, spot, side * Math.min(across, fitting));
  }

  override controls() {
    const { host } = this;
    const resample = host.state.prior === "none" ? nothing : resampleButton(host, "Sample again");
    return html`<div class="row">${photoChoice(host)}${this.priorChoice()}${resample}</div>`;
  }

  panels() {
    const pieces = this.#cut.latest;
    const samples = this.#samples.latest;
    const zeroMeanSheet = (title: string, patches: Float32Array) =>
      sheet({ title, patches, side, scale: sampleScale });
    return {
      window: this.windowPanel(this.#square, (spot) => {
        this.#glide.stop();
        this.host.pointAt(spot);
      }),
      cut: pieces && sheet({ title: "Cut into patches", patches: pieces.patches, side, scale: [0, 1] }),
      centred: pieces && zeroMeanSheet("Brightness removed", pieces.centred),
      dreams:
        samples === null ? nothing : samples && zeroMeanSheet(`${samples.name} samples`, samples.patches),
    };
  }

  override layout({ window, cut, centred, dreams }: Panels<typeof labels>) {
    return html`<div class="sheets">${window}${cut}${centred}${dreams}</div>`;
  }

  override caption() {
    return `Once the brightness is removed: ${aboutMean(sampleScale).toLowerCase()} ${this.photo.latest?.credit ?? ""}`;
  }
}
