/** Neighbouring pixels are alike, which white noise does not know. */
import { html } from "lit";
import type { Statistics } from "../../../engine/index.ts";
import { thousands } from "../../shared/numbers.ts";
import type { Measured } from "../../shared/panels/statistics.ts";
import { dotsDrawn, neighbourPlanes } from "../panels/comparisons.ts";
import { firstTwoPixels } from "../panels/patch.ts";
import { colours, inColour, levels } from "../panels/words.ts";
import { MeasureView, type Patch, sharedLabels } from "./measure-view.ts";

export class NeighboursView extends MeasureView {
  static panels = { ...sharedLabels, neighbours: "Neighbouring pixels" };
  protected readonly test = "neighbours";

  readonly explanation = `
    Each dot is two pixels that lie side by side. In most photos one predicts the other well, so the dots line up. White
    noise draws every pixel independently, and its dots make a round cloud. Choose the Gaussian, which has learned how
    pixels are correlated.`;

  protected readonly method =
    `Pixels are in grey levels from their patch’s mean, and ${thousands(dotsDrawn)} pairs are drawn.`;

  protected patchNotes({ statistics: { neighbours } }: Patch) {
    const pair = html`Left ${levels(neighbours.left[0])}<br />Right ${levels(neighbours.right[0])}`;
    return { beside: inColour(colours.patch, pair), overlay: firstTwoPixels };
  }

  protected plot(measured: Measured[], patch?: Statistics) {
    return neighbourPlanes(measured, patch);
  }
}
