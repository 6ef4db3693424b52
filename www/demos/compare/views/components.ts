/** Both scores of the GMM against its number of components. */
import { html } from "lit";
import { type Panels, View } from "../../../ui/view/view.ts";
import { thousands } from "../../shared/numbers.ts";
import { evaluation, type measures, notEvaluated } from "../evaluation.ts";
import type { CompareHost } from "../fields.ts";
import { componentsPanel } from "../panels/curves.ts";

const labels = {
  growth: "Likelihood",
  likeliest: "Denoising, likeliest only",
  weighted: "Denoising, all weighted",
};

export class ComponentsView extends View<CompareHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    How many kinds of patch, or components, does the Gaussian mixture model (GMM) need? Higher is better in each chart. The first few
    help the most, because they let contrast vary from patch to patch. Later ones specialise in edges and textures, and the
    gain levels off. If only the likeliest component cleans a patch, as in the paper, the score for small patches even
    drops: under noise many components are about equally likely, and any one of them is a poor guess.`;

  panels() {
    const panel = (title: string, measure: keyof typeof measures) =>
      evaluation.components ? componentsPanel(title, evaluation.components, measure) : notEvaluated();
    return {
      growth: panel(labels.growth, "bits"),
      likeliest: panel(labels.likeliest, "psnr"),
      weighted: panel(labels.weighted, "psnrOfMean"),
    };
  }

  override layout({ growth, likeliest, weighted }: Panels<typeof labels>) {
    return html`<div class="columns" .style=${"--column: 280px"}>${growth}${likeliest}${weighted}</div>`;
  }

  override caption() {
    if (!evaluation.components) return undefined;
    const [{ patches, steps, batch }] = evaluation.components;
    return `Our measurements, all exact, on about ${thousands(patches)} Berkeley test patches with noise of
      σ = ${evaluation.sigma}. Denoising is scored by the peak signal-to-noise ratio (PSNR). Error bars are standard errors.
      Each mixture was trained for ${thousands(steps)} steps of ${thousands(batch)} patches, where the paper takes 4,000 of
      20,000. The paper denoises only with the likeliest component, and reports no drop.`;
  }
}
