/** A filter's responses have heavy tails, which no Gaussian has. */
import { clamp } from "../../../common/clamp.ts";
import type { Statistics } from "../../../engine/index.ts";
import { type Measured, tailsChart } from "../../shared/panels/statistics.ts";
import { filtered } from "../panels/patch.ts";
import { MeasureView, type Patch, sharedLabels } from "./measure-view.ts";

/** The end of the chart, in standard deviations. */
const reach = 8;

export class TailsView extends MeasureView {
  static panels = { ...sharedLabels, tails: "Heavy tails" };
  protected readonly test = "tails";

  readonly explanation = `
    This filter responds to a vertical edge. In most photos its response is nearly zero almost everywhere, and now and
    then very large: a sharp peak, with heavy tails. Under a Gaussian, such large responses are almost impossible. The
    Laplace prior allows for some.`;

  protected readonly method =
    "A response, in grey levels, is the sum of each pixel times the filter’s. The vertical axis is logarithmic.";

  protected patchNotes({ statistics: { stripes, tails } }: Patch) {
    return { beside: filtered("The edge filter", stripes, 0, tails.responses[0]) };
  }

  protected plot(measured: Measured[], patch?: Statistics) {
    const response = (patch?.tails.responses[0] ?? 0) / measured[0].statistics.tails.deviation || 0;
    const rules = [{ axis: "x", value: clamp(response, -reach, reach), label: "Patch" }] as const;
    return tailsChart(measured, { rules, height: this.chartHeight });
  }
}
