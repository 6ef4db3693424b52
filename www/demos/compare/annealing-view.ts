/** How the estimated likelihood of Karklin and Lewicki's model settles as annealing slows. */
import { html } from "lit";
import type { ChartSpec, Series } from "../../ui/chart/chart.ts";
import type { CompareFigure } from "./element.ts";
import { type Estimates, evaluation, measures, notEvaluated, thousands } from "./evaluation.ts";

const explanation = `
  Two of the models have hidden variables that no formula can sum over, so their likelihood must be estimated.
  Hamiltonian annealed importance sampling starts from a distribution that it knows, turns it into the model in small
  steps, and keeps count of what each step costs. Hurried, it comes out too low. Where the curves flatten, more work
  no longer changes the answer.`;

export function annealingView(figure: CompareFigure) {
  if (!evaluation.convergence || !evaluation.validation) return notEvaluated();
  const { side, points, byParticles } = evaluation.convergence;
  const checks = evaluation.validation.map(
    ({ side, exact, estimated }) =>
      `${estimated.toFixed(3)} for ${exact.toFixed(3)} bits/pixel at ${side}×${side}`,
  );
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="columns" .style=${"--column: 300px"}>
      <patchprior-chart .spec=${convergence(`More steps, with ${points[0].particles} particles`, points, "steps")}></patchprior-chart>
      <patchprior-chart .spec=${convergence(`More particles, with ${thousands(byParticles[0].steps)} steps`, byParticles, "particles")}></patchprior-chart>
    </div>
    <p class="caption">
      Our estimates under Karklin and Lewicki’s model, for test patches of ${side}×${side}. A particle is one run of the
      annealing, and the paper varies only their number. Unlike the paper’s, ours starts from a Gaussian fitted to each
      patch’s posterior, which is why so little work is needed. As a check, the same method run on ICA, whose likelihood is
      known exactly, gives ${checks.join(" and ")}.
    </p>
  `;
}

function convergence(title: string, points: Estimates[], effort: "steps" | "particles"): ChartSpec {
  const patch = (_: number, index: number): Series => ({
    name: `Patch ${index + 1}`,
    mark: "line-and-points",
    dashed: index % 2 === 1,
    x: points.map((point) => point[effort]),
    y: points.map(({ each }) => each[index]),
  });
  return {
    title,
    x: { label: effort === "steps" ? "Annealing steps" : "Particles", log: true },
    y: { ...measures.bits, label: "Estimated log likelihood" },
    series: points[0].each.map(patch),
    height: 300,
  };
}
