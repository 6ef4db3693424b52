/** Samples of the whole mixture between real patches and samples of a single Gaussian. */
import { html, nothing } from "lit";
import { hasModel } from "../../engine/assets.ts";
import { download } from "../../engine/download.ts";
import { remember } from "../../engine/remember.ts";
import { sharedEngine } from "../../engine/workers/engines.ts";
import realPatches from "../../samples/patches.bin?url";
import { bundledModel, type Model } from "../patches/models.ts";
import { aboutMean, sheet } from "../patches/sheets.ts";
import { gridChoice } from "./components-view.ts";
import type { Mixture, MixtureFigure } from "./element.ts";

const scale = [-64 / 255, 64 / 255] as const;
const fetchPatches = remember((url: string) => download(url, "the real patches"));

const explanation = `
  A good model should dream up patches that could pass for real ones. Real patches are mostly almost flat, with a few
  strong edges, and the mixture’s are too. A single Gaussian has the same average contrast and the same correlations
  between pixels, but spreads them evenly: all that it can draw is clouds.`;

export function samplesView(figure: MixtureFigure) {
  const { mixture } = figure;
  const { grid, seed } = figure.state;
  const sheets =
    mixture && figure.derived.get("samples", [mixture, grid, seed], () => draw(mixture, grid * grid, seed));
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderSide()}${gridChoice(figure)}${figure.renderResample()}</div>
    ${sheets ? html`<div class="columns" .style=${"--column: 200px"}>${sheets}</div>` : figure.renderLoading()}
    <p class="caption">
      Each grid is sorted by contrast. ${aboutMean(scale)} The real patches come from random places in the four sample
      photos, which the bundled models never saw.
    </p>
  `;
}

async function draw({ model, side }: Mixture, count: number, seed: number) {
  const { services } = await sharedEngine();
  const sample = async (model: Model) => (await model.prior()).sample(count, seed);
  // A model from a file may be of a size that there is nothing to compare with.
  const comparable = side === 8 || side === 16;
  const sources = {
    "Real patches":
      comparable && fetchPatches(realPatches).then((bytes) => services.realPatches(bytes, side, count, seed)),
    "The mixture": sample(model),
    "One Gaussian":
      comparable && hasModel(`pca-gaussian-${side}`) && sample(bundledModel("pca-gaussian", side)),
  };
  return Promise.all(
    Object.entries(sources).map(async ([title, patches]) =>
      patches
        ? sheet({ title, patches: await services.sortByContrast(await patches, side), side, scale })
        : nothing,
    ),
  );
}
