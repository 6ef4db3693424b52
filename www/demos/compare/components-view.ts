/** Both scores of the GMM against its number of components. */
import { html } from "lit";
import type { ChartSpec } from "../../ui/chart/chart.ts";
import type { CompareFigure } from "./element.ts";
import { evaluation, measures, notEvaluated, type Sweep, thousands, withErrors } from "./evaluation.ts";

const explanation = `
  With one component the mixture is just a Gaussian. The first few more buy the most, because they let contrast vary
  from patch to patch. After that the likelihood climbs slowly, as components specialise in edges and textures, and
  then levels off. Denoising does the same if all the components have a say. If only the likeliest does, as in the paper,
  small patches get worse: under noise many components are about as likely, and any one of them is a poor guess.`;

export function componentsView(figure: CompareFigure) {
  const sweeps = evaluation.components;
  if (!sweeps) return notEvaluated();
  const [{ patches, steps, batch }] = sweeps;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="columns" .style=${"--column: 300px"}>
      <patchprior-chart .spec=${curves(sweeps, "Likelihood", "bits")}></patchprior-chart>
      <patchprior-chart .spec=${curves(sweeps, "PSNR, likeliest only", "psnr")}></patchprior-chart>
      <patchprior-chart .spec=${curves(sweeps, "PSNR, all weighted", "psnrOfMean")}></patchprior-chart>
    </div>
    <p class="caption">
      Our measurements, all exact, on about ${thousands(patches)} Berkeley test patches with noise of σ = ${evaluation.sigma}.
      Error bars are standard errors. Each mixture had ${thousands(steps)} steps of ${thousands(batch)} patches, where the
      paper takes 4,000 of 20,000. The paper has no weighted average, and reports no fall.
    </p>
  `;
}

function curves(sweeps: Sweep[], title: string, measure: keyof typeof measures): ChartSpec {
  return {
    title,
    x: { label: "Components", log: true, ticks: [1, 2, 5, 10, 20, 50, 200] },
    y: measures[measure],
    series: sweeps.map(({ side, points }, index) => ({
      name: `${side}×${side}`,
      mark: "line-and-points",
      dashed: index === 1,
      x: points.map(({ components }) => components),
      ...withErrors(points.map((point) => point[measure])),
    })),
    height: 300,
  };
}
