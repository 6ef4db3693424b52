/** Broad stripes carry most of a photo's power. */
import { html } from "lit";
import { type Measured, spectrumChart } from "../../shared/panels/statistics.ts";
import { levels } from "../panels/words.ts";
import { side } from "../priors.ts";
import { MeasureView, type Patch, sharedLabels } from "./measure-view.ts";

export class SpectrumView extends MeasureView {
  static panels = { ...sharedLabels, spectrum: "Power spectrum" };
  protected readonly test = "spectrum";

  readonly explanation = `
    Any patch is a sum of stripes, from broad to fine, and its spectrum says how much it holds of each. Photos are mostly
    broad stripes. White noise holds all kinds equally, as white light does colours. The Gaussian has learned the slope
    of an average photo. A softer photo has a steeper slope than that, and a busier one a shallower slope.`;

  protected readonly method =
    "The stripes are the cosines of the DCT, averaged over their directions. Power is the squared coefficient.";

  protected patchNotes({ statistics: { stripes, spectrum } }: Patch) {
    const amounts = Array.from(spectrum.power, (power) => levels(Math.sqrt(power)));
    const grid = html`<patchprior-patches quiet class="strip" label="Stripes from broad to fine" .patches=${stripes} .side=${side}
      .columns=${side - 1} .captions=${amounts}></patchprior-patches>`;
    return { beside: html`holds this<br />much of:`, below: grid };
  }

  protected plot(measured: Measured[]) {
    return spectrumChart(measured, { height: this.chartHeight });
  }
}
