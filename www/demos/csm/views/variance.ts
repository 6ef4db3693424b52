/** Experiment: the variance of responses falls with contrast. */
import type { Variability } from "../../../engine/index.ts";
import { banyaiOrban } from "../../../ui/citations.ts";
import { churchland } from "../../shared/citations.ts";
import { varianceFinding } from "../findings.ts";
import { controlNote } from "../panels/results.ts";
import { idleCellPanel, variancesPanel } from "../panels/variance.ts";
import { ContrastExperimentView } from "./cell-experiment.ts";

const labels = { variance: "Variance at each contrast", idle: "A cell that is not driven" };

const contrasts = [0, 0.125, 0.25, 0.5, 1, 2];

export class VarianceView extends ContrastExperimentView<typeof labels, Variability> {
  static panels = labels;

  override readonly citations = [banyaiOrban, churchland];

  readonly explanation = `
    Neurons in the visual cortex fluctuate most when there is nothing to see, and grow steadier as a
    stimulus gets stronger. If each fluctuation is a sample, that is just what should happen: clearer evidence leaves
    fewer explanations to wander among.`;

  protected readonly measurements = this.measureByContrast("variance", contrasts, (csm, ...trial) =>
    csm.experiments.variability(...trial),
  );

  panels() {
    return {
      variance: variancesPanel(contrasts, this.bySubject),
      idle: idleCellPanel(contrasts, this.bySubject[0]),
    };
  }

  protected summary() {
    return varianceFinding(contrasts[contrasts.length - 1], this.bySubject);
  }

  override caption() {
    return `${controlNote} The stimulus is the chosen cell’s best grating, with the pixel noise that the model expects.
      The variance of the driven cell can fall or rise, depending on the cell. Stronger evidence steadies it, but determines
      only the product of its potential and z, so one of them can grow while the other shrinks.`;
  }
}
