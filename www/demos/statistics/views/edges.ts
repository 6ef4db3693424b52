/** Strong patches are edges, which takes Gaussians of many shapes. */
import { html } from "lit";
import { cutPatches, removeMeans, type Statistics, sortByContrast } from "../../../engine/index.ts";
import { fixed } from "../../shared/numbers.ts";
import { patchGrid } from "../../shared/panels/sheet.ts";
import { edgesChart, type Measured } from "../../shared/panels/statistics.ts";
import { colours, inColour } from "../panels/words.ts";
import { samplesOf, side } from "../priors.ts";
import { MeasureView, type Patch, sharedLabels } from "./measure-view.ts";

const shown = 8;

/** The patches with most contrast. Four times as many are drawn as are shown, so these are the strongest quarter. */
const strongest = async (patches: Float32Array) =>
  (await sortByContrast(patches, side)).slice(-shown * side ** 2);

export class EdgesView extends MeasureView {
  static panels = { ...sharedLabels, edges: "Edges" };
  protected readonly test = "edges";

  readonly explanation = `
    In most photos, a patch with much contrast is usually an edge, and runs in one direction. The Gaussian scale mixture
    (GSM) has one shape of Gaussian, and can only raise its contrast. The Gaussian mixture model (GMM) has many shapes to
    choose from, and some of them are edges.`;

  protected readonly method = `
    The strong patches are the quarter with most contrast; those shown are each stretched to their own extremes. The score
    is the coherence of a patch’s gradients.`;

  readonly #examples = this.task(
    () => ({ photo: this.photo.value, prior: this.host.state.prior, seed: this.host.state.seed }),
    async ({ photo, prior, seed }) => {
      const real = await removeMeans(await cutPatches(photo, side, { count: 4 * shown, seed }), side);
      const sets = prior === "none" ? [real] : [real, await samplesOf(prior, 4 * shown, seed)];
      return Promise.all(sets.map(strongest));
    },
  );

  protected patchNotes({ statistics }: Patch) {
    return { beside: inColour(colours.patch, `scores ${fixed(statistics.edges.coherence, 2)}`) };
  }

  protected plot(measured: Measured[], patch?: Statistics) {
    const rules = [{ axis: "x", value: patch?.edges.coherence ?? 0, label: "Patch" }] as const;
    const examples = measured.map(({ name, colour }, index) => {
      const patches = this.#examples.latest?.[index] ?? new Float32Array();
      const grid = patchGrid({ title: `${name}: strong patches`, patches, side, columns: shown });
      return html`<div>${inColour(colour, name)}${grid}</div>`;
    });
    const chart = edgesChart(measured, { rules, legend: false, height: this.chartHeight - 50 });
    return html`<div class="columns examples">${examples}</div>${chart}`;
  }
}
