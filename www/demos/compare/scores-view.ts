/** Likelihood and denoising of all ten priors, on the same patches. */
import { html, nothing } from "lit";
import type { ChartSpec, Series } from "../../ui/chart/chart.ts";
import { segmented } from "../../ui/controls.ts";
import { descriptions } from "./descriptions.ts";
import type { CompareFigure } from "./element.ts";
import {
  comparisonAt,
  evaluation,
  measures,
  notEvaluated,
  type Result,
  thousands,
  withErrors,
} from "./evaluation.ts";

const explanation = `
  Two tests of what a model knows about images, on patches that it has never seen. Likelihood is how little they
  surprise it: each extra bit per pixel is a bit saved in a compressed file. PSNR is how close it gets to them from noisy
  copies. Further right is better in both. Models that let contrast vary from patch to patch leap ahead of those that
  only find good filters.`;

export function scoresView(figure: CompareFigure) {
  const { side, scale } = figure.state;
  const comparison = comparisonAt(side);
  if (!comparison) return notEvaluated();
  const { models, patches, noisyPsnr } = comparison;
  const paired = scale === "paired";
  const efforts = models.flatMap(({ kind, annealing }) =>
    annealing ? `${thousands(annealing.steps)} × ${annealing.particles} for ${descriptions[kind].name}` : [],
  );
  return html`
    ${figure.renderExplanation(`${explanation} ${verdict(models)}`)}
    <div class="row">${figure.renderSide()}${scaleChoice(figure)}</div>
    <div class="columns" .style=${"--column: 340px"}>
      <patchprior-chart .spec=${likelihood(models, paired)}></patchprior-chart>
      <patchprior-chart .spec=${denoising(models, paired)}></patchprior-chart>
    </div>
    <p class="caption">
      Our measurements with our own trained models, not the paper’s numbers: ${thousands(patches)} patches of ${side}×${side}
      from the Berkeley test photos, means removed, with noise of σ = ${evaluation.sigma} (${noisyPsnr.toFixed(1)} dB before
      denoising). Error bars are standard errors.
      ${paired ? "Differences on the same patches are much more certain than the scores themselves." : nothing}
      Estimated likelihoods come from annealed importance sampling, which errs on the low side. Its steps × particles
      were ${efforts.join(" and ")}; the paper has 10,000 particles.
      Karklin–Lewicki is trained here on its likelihood, unlike in the paper, and has none of the mixtures’ floor under its variances.
    </p>
  `;
}

function verdict(models: Result[]): string {
  const [likeliest, cleanest] = (["bits", "psnr"] as const).map((measure) =>
    models.reduce((best, model) => (model[measure].mean > best[measure].mean ? model : best)),
  );
  const [first, second] = names([likeliest, cleanest]);
  if (likeliest === cleanest) return `${first} comes first in both.`;
  return `${first} has the highest ${likeliest.exact ? "" : "estimated "}likelihood, and ${second} denoises best.`;
}

function scaleChoice(figure: CompareFigure) {
  if (!figure.shows("scale")) return nothing;
  return segmented({
    label: "Show",
    value: figure.state.scale,
    options: [
      ["absolute", "Scores"],
      ["paired", "Gap to the GMM"],
    ] as const,
    onChange: (scale) => figure.set({ scale }),
  });
}

const level = [{ axis: "y", value: 0, label: "GMM" }] as const;
const names = (models: Result[]) => models.map(({ kind }) => descriptions[kind].name);

function likelihood(models: Result[], paired: boolean): ChartSpec {
  const series = (name: string, exact: boolean): Series => {
    const chosen = models.filter((model) => model.exact === exact);
    const scores = chosen.map((model) => (paired ? model.bitsFromGmm : model.bits));
    return { name, mark: "points", dashed: !exact, colour: 0, x: names(chosen), ...withErrors(scores) };
  };
  return {
    title: paired ? "Likelihood less the GMM’s" : "Likelihood",
    x: { label: "Model", categories: names(models) },
    y: measures.bits,
    series: [series("Exact", true), series("Estimated", false)],
    rules: paired ? level : [],
  };
}

function denoising(models: Result[], paired: boolean): ChartSpec {
  const scores = models.map((model) => (paired ? model.psnrFromGmm : model.psnr));
  return {
    title: paired ? "Denoising less the GMM’s" : "Denoising",
    x: { label: "Model" },
    y: measures.psnr,
    series: [{ name: "Measured", mark: "points", colour: 1, x: names(models), ...withErrors(scores) }],
    rules: paired ? level : [],
    legend: true,
  };
}
