/** How the estimated likelihood of Karklin and Lewicki's model settles as annealing slows. */
import { zoranWeiss } from "../../../ui/citations.ts";
import { View } from "../../../ui/view/view.ts";
import { karklinLewicki, sohlDicksteinCulpepper } from "../../shared/citations.ts";
import { thousands } from "../../shared/numbers.ts";
import { evaluation, notEvaluated } from "../evaluation.ts";
import type { CompareHost } from "../fields.ts";
import { convergencePanel } from "../panels/curves.ts";

const labels = { steps: "More steps", particles: "More particles" };

export class AnnealingView extends View<CompareHost, typeof labels> {
  static panels = labels;

  override readonly citations = [zoranWeiss, sohlDicksteinCulpepper, karklinLewicki];

  readonly explanation = `
    Two of the models have hidden causes that no formula can sum over, so their likelihood must be estimated. Annealing
    starts from a simple guess at those causes, turns it into the model in small steps, and adds up the change in probability at each.
    From a blind start, a hurried estimate is far too low, and it rises with more work. From a start that is fitted to
    the patch, as ours is, it reaches the same answer almost at once.`;

  panels() {
    if (!evaluation.convergence) return { steps: notEvaluated(), particles: notEvaluated() };
    const { points, byParticles } = evaluation.convergence;
    const [{ particles }] = points;
    const [{ steps }] = byParticles;
    return {
      steps: convergencePanel(`More steps, with ${particles} particles`, points, "steps"),
      particles: convergencePanel(`More particles, with ${thousands(steps)} steps`, byParticles, "particles"),
    };
  }

  override caption() {
    if (!evaluation.convergence || !evaluation.validation) return undefined;
    const { side, points } = evaluation.convergence;
    const checks = evaluation.validation.map(
      ({ side, exact, estimated }) =>
        `${estimated.toFixed(3)} against a true ${exact.toFixed(3)} bits/pixel at ${side}×${side}`,
    );
    return `Hamiltonian annealed importance sampling under Karklin and Lewicki’s model, averaged over
      ${points[0].each.length} test patches of ${side}×${side}. A particle is one run of the annealing, and the paper varies
      only their number. The blind start is a Gaussian with the prior’s mean and variance. As a check, the same method run on
      ICA, whose likelihood is known exactly, gives ${checks.join(" and ")}.`;
  }
}
