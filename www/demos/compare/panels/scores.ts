/** The priors' likelihoods and their denoising, as they are or as gaps to the GMM on the same patches. */
import type { PriorKind } from "../../../engine/index.ts";
import type { Series } from "../../../ui/chart/chart.ts";
import { chart } from "../../../ui/panels.ts";
import { thousands } from "../../shared/numbers.ts";
import { mosaic } from "../../shared/panels/mosaic.ts";
import { sampleScale } from "../../shared/panels/sheet.ts";
import { measures, type Result, withErrors } from "../evaluation.ts";
import { nameOf } from "./descriptions.ts";

type Scores = { models: Result[]; side: number; patches: number; paired: boolean };

const names = (models: Result[]) => models.map(({ kind }) => nameOf(kind));

/** What the two charts have in common. */
function scoresChart(measure: string, { models, side, patches, paired }: Scores) {
  return {
    title: paired ? `${measure} less the GMM’s` : measure,
    subtitle: `${thousands(patches)} test patches of ${side}×${side}`,
    conditions: { "Patch size": `${side}x${side}` },
    x: { label: "Model", categories: names(models) },
    rules: paired ? [{ axis: "y", value: 0, label: "GMM" } as const] : [],
    legend: true,
  };
}

/** A few samples of a prior in a row, on the scale that all samples share. */
export function stripOf(patches: Float32Array, side: number): ImageData {
  const count = patches.length / side ** 2;
  const [black, white] = sampleScale;
  const colourOf = (patch: number, pixel: number) =>
    Array(3).fill((255 * (patches[patch * side ** 2 + pixel] - black)) / (white - black));
  return mosaic({ count, side, columns: count, zoom: 3, colourOf });
}

/** `strips` holds a row of samples for each model that has been sampled so far. */
export function likelihoodPanel(scores: Scores, strips?: ReadonlyMap<PriorKind, ImageData>) {
  const { models, paired } = scores;
  const series = (name: string, exact: boolean): Series => {
    const chosen = models.filter((model) => model.exact === exact);
    const bits = chosen.map((model) => (paired ? model.bitsFromGmm : model.bits));
    return { name, mark: "points", dashed: !exact, colour: 0, x: names(chosen), ...withErrors(bits) };
  };
  return chart({
    ...scoresChart("Likelihood", scores),
    y: measures.bits,
    strips: strips && models.map(({ kind }) => strips.get(kind)),
    series: [series("Exact", true), series("Estimated", false)].filter(({ y }) => y.length > 0),
  });
}

export function denoisingPanel(scores: Scores) {
  const { models, paired } = scores;
  const psnrs = models.map((model) => (paired ? model.psnrFromGmm : model.psnr));
  return chart({
    ...scoresChart("Denoising", scores),
    y: measures.psnr,
    series: [{ name: "Measured", mark: "points", colour: 1, x: names(models), ...withErrors(psnrs) }],
  });
}
