/** Two filters respond strongly in the same patches, which independent ones would not. */
import type { Statistics } from "../../../engine/index.ts";
import { zoranWeiss } from "../../../ui/citations.ts";
import { wainwrightSimoncelli } from "../../shared/citations.ts";
import type { Measured } from "../../shared/panels/statistics.ts";
import { bowTiePlanes } from "../panels/comparisons.ts";
import { again, filtered } from "../panels/patch.ts";
import { MeasureView, type Patch, sharedLabels } from "./measure-view.ts";

export class BowTieView extends MeasureView {
  static panels = { ...sharedLabels, bowtie: "The bow tie" };
  protected readonly test = "bowtie";

  override readonly citations = [wainwrightSimoncelli, zoranWeiss];

  readonly explanation = `
    Now two filters. In most photos, where the edge filter responds weakly, so does the bar filter, and where it responds
    strongly, the bar filter varies widely. That makes the shape of a bow tie. The Laplace prior draws the two
    independently, which gives a flat band. The Gaussian scale mixture (GSM) first draws one contrast for the whole patch.`;

  protected readonly method =
    "Each column is a histogram, scaled to its own peak, and the lines are its root mean square on either side of zero.";

  protected patchNotes({ pixels, statistics: { stripes, tails, bowTie } }: Patch) {
    return {
      beside: filtered("The edge filter", stripes, 0, tails.responses[0]),
      below: again(pixels, filtered("The bar filter", stripes, 1, bowTie.responses[0])),
    };
  }

  protected plot(measured: Measured[], patch?: Statistics) {
    return bowTiePlanes(measured, patch);
  }
}
