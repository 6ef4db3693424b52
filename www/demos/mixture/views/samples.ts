/** Samples of the whole mixture between real patches and samples of a single Gaussian. */
import { html, nothing } from "lit";
import { hasPrior, loadPrior, sortByContrast } from "../../../engine/index.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { resampleButton } from "../../shared/controls.ts";
import { aboutMean, sampleScale, sheet } from "../../shared/panels/sheet.ts";
import { realPatches } from "../../shared/real-patches.ts";
import { gridChoice } from "./controls.ts";
import { type Mixture, MixtureView } from "./mixture-view.ts";

const labels = { real: "Real patches", mixture: "The mixture", gaussian: "One Gaussian" };

export class SamplesView extends MixtureView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    A patch is a small square cut from a photo, and a good model should draw samples that could pass for real. Most
    real ones are almost flat and a few have strong edges, and so it is with the bundled mixture’s. A simpler model, one Gaussian,
    knows only that neighbouring pixels are alike: all that it can draw is clouds.`;

  // A model from a file may have a patch size for which there are no real patches and no Gaussian.
  readonly #sheets = {
    real: this.#draw(async ({ side }, count, seed) => {
      return side === 8 || side === 16 ? realPatches(side, count, seed) : undefined;
    }),
    mixture: this.#draw(({ prior }, count, seed) => prior.sample(count, seed)),
    gaussian: this.#draw(async ({ side }, count, seed) => {
      const name = `pca-gaussian-${side}`;
      return hasPrior(name) ? (await loadPrior(name)).sample(count, seed) : undefined;
    }),
  };

  #draw(source: (mixture: Mixture, count: number, seed: number) => Promise<Float32Array | undefined>) {
    return this.task(
      () => ({ mixture: this.mixture.value, grid: this.host.state.grid, seed: this.host.state.seed }),
      async ({ mixture, grid, seed }) => {
        const patches = await source(mixture, grid * grid, seed);
        return { side: mixture.side, patches: patches && (await sortByContrast(patches, mixture.side)) };
      },
    );
  }

  override controls() {
    return this.controlsWithSource(nothing, [gridChoice(this.host), resampleButton(this.host)]);
  }

  panels() {
    const panel = (name: keyof typeof labels) => {
      const drawn = this.mixture.value && this.#sheets[name].latest;
      if (!drawn) return undefined;
      const { patches, side } = drawn;
      return patches ? sheet({ title: labels[name], patches, side, scale: sampleScale }) : nothing;
    };
    return { real: panel("real"), mixture: panel("mixture"), gaussian: panel("gaussian") };
  }

  override layout({ real, mixture, gaussian }: Panels<typeof labels>) {
    return html`<div class="columns sheets leading">${real}${mixture}${gaussian}</div>`;
  }

  override caption() {
    return `Each grid is sorted by contrast. ${aboutMean(sampleScale)} The real patches come from random places in the four
      sample photos, which the bundled models never saw.`;
  }
}
