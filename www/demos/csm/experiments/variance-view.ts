/** Experiment: the variance of responses falls with contrast. */
import { html } from "lit";
import type { Variability } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import type { CsmFigure } from "../element.ts";
import type { Anatomy } from "../model.ts";
import { cellControls, controlNote, finding, measureByContrast, subjects } from "./measure.ts";

const contrasts = [0, 0.125, 0.25, 0.5, 1, 2];

const explanation = `Neurons in the visual cortex fluctuate most when there is nothing to see, and grow steadier as a
  stimulus gets stronger. If each fluctuation is a sample, that is just what should happen: clearer evidence leaves
  fewer explanations to wander among.`;

export function varianceView(figure: CsmFigure, anatomy: Anatomy) {
  const { ours, control, done, progress } = measureByContrast(figure, contrasts, (model, ...trial) =>
    model.variability(...trial),
  );
  const change = (points: Variability[], key: "all" | "driven") =>
    `from ${points[0][key].toFixed(2)} to ${points[contrasts.length - 1][key].toFixed(2)}`;
  const summary =
    () => `Between a blank screen and contrast 2, the variance of the average cell goes ${change(ours, "all")},
    and in the control ${change(control, "all")}. That of the cell which the grating drives goes ${change(ours, "driven")}.`;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${cellControls(figure, anatomy)} ${figure.renderResample("Run again")} ${progress}</div>
    <div class="columns">
      <patchprior-chart .spec=${variances([ours, control])}></patchprior-chart>
      <patchprior-chart .spec=${traces(ours)}></patchprior-chart>
    </div>
    ${finding(done && summary())}
    <p class="caption prose">${controlNote} The stimulus is the chosen cell’s best grating, with the pixel noise that the
      model expects. A strongly driven cell does not grow steadier here, and may grow less so: the stimulus fixes only the
      product of its potential and z, and the two trade size.</p>
  `;
}

function variances(bySubject: Variability[][]): ChartSpec {
  return {
    title: "Variance of the average cell",
    x: { label: "Contrast", domain: [0, 2] },
    y: {
      label: "Variance of the potential",
      domain: [0, Math.ceil(Math.max(1, ...bySubject.flat().map(({ all }) => all)))],
    },
    series: subjects.map((subject, index) => {
      return { ...subject, mark: "line-and-points", x: contrasts, y: bySubject[index].map(({ all }) => all) };
    }),
    height: 260,
  };
}

function traces(points: Variability[]): ChartSpec {
  const shown = [0, contrasts.length - 1].filter((index) => points[index]);
  return {
    title: "A cell that the grating does not drive",
    x: { label: "Time", unit: "sweeps" },
    y: { label: "Potential v" },
    series: shown.map((index) => {
      const blank = index === 0;
      return {
        name: blank ? "Blank" : `Contrast ${contrasts[index]}`,
        y: points[index].trace,
        colour: blank ? 1 : 0,
        dashed: blank,
      };
    }),
    legend: true,
    height: 260,
  };
}
