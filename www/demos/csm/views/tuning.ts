/** Experiment: orientation tuning keeps its width across contrast. */
import type { Tuning } from "../../../engine/index.ts";
import { banyaiOrban } from "../../../ui/citations.ts";
import { skottun } from "../../shared/citations.ts";
import { tuningFinding } from "../findings.ts";
import { controlNote } from "../panels/results.ts";
import { curvesPanel, widthsPanel } from "../panels/tuning.ts";
import { ContrastExperimentView } from "./cell-experiment.ts";

const labels = { curves: "Tuning curves", widths: "Width of tuning" };

/** Most are low: from 0.5 up the response hardly grows, because z takes up the rest. */
const contrasts = [0.2, 0.25, 0.3, 0.5, 2];

export class TuningView extends ContrastExperimentView<typeof labels, Tuning> {
  static panels = labels;

  override readonly citations = [banyaiOrban, skottun];

  readonly explanation = `
    Turn a grating away from a cell’s preferred orientation and its response falls. In the visual
    cortex it falls just as sharply for a faint grating as for a strong one. In the model, the contrast z accounts for the
    strength of the picture and leaves its shape to the cells. That works well when the grating is stronger than the noise
    that the model expects, which has contrast 0.5, and less well when it is fainter.`;

  protected readonly measurements = this.measureByContrast("tuning", contrasts, (csm, ...trial) =>
    csm.experiments.tuning(...trial),
  );

  panels() {
    return {
      curves: curvesPanel(contrasts, this.bySubject[0]),
      widths: widthsPanel(contrasts, this.bySubject),
    };
  }

  protected summary() {
    return tuningFinding(contrasts, this.bySubject);
  }

  override caption() {
    return `${controlNote} This result comes from z, which both models have. The gratings are noiseless, and have the
      cell’s own frequency and phase. The response is the mean of v; the half-width is taken at half the peak.`;
  }
}
