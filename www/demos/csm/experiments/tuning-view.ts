/** Experiment: orientation tuning keeps its width across contrast. */
import { html } from "lit";
import type { Tuning } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import type { CsmFigure } from "../element.ts";
import type { Anatomy } from "../model.ts";
import { cellControls, controlNote, finding, measureByContrast, subjects } from "./measure.ts";

const contrasts = [0.25, 0.5, 1, 2, 4];

const explanation = `Turn a grating away from a cell’s preferred orientation and its response falls. In the visual
  cortex it falls just as sharply for a faint grating as for a strong one. The model does the same, because the
  contrast z takes up the strength of the picture and leaves its shape to the cells.`;

export function tuningView(figure: CsmFigure, anatomy: Anatomy) {
  const { ours, control, done, progress } = measureByContrast(figure, contrasts, (model, ...trial) =>
    model.tuning(...trial),
  );
  const range = (curves: Tuning[]) => {
    const widths = curves.slice(1).map(({ halfWidth }) => halfWidth);
    return `${Math.min(...widths).toFixed(1)}° and ${Math.max(...widths).toFixed(1)}°`;
  };
  const summary = () => `From contrast 0.5 to 4 the half-width stays between ${range(ours)}, and the control’s
    between ${range(control)}. At 0.25 the grating is fainter than the noise that the model expects, and the
    half-width is ${ours[0].halfWidth.toFixed(1)}°.`;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${cellControls(figure, anatomy)} ${figure.renderResample("Run again")} ${progress}</div>
    <div class="columns">
      <patchprior-chart .spec=${curves(ours)}></patchprior-chart>
      <patchprior-chart .spec=${widths([ours, control])}></patchprior-chart>
    </div>
    ${finding(done && summary())}
    <p class="caption prose">${controlNote} This result comes from z, which both have. The gratings have no noise and the
      cell’s own frequency and phase. The response is the mean of v; the half-width is taken at half the peak.</p>
  `;
}

function curves(results: Tuning[]): ChartSpec {
  return {
    title: "Tuning curves",
    x: { label: "Orientation from the preferred one", unit: "degrees", domain: [-60, 60] },
    y: { label: "Mean potential" },
    series: results.map(({ offsets, responses }, index) => {
      return { name: `Contrast ${contrasts[index]}`, x: offsets, y: responses, dashed: index % 2 === 1 };
    }),
    legend: true,
    height: 260,
  };
}

function widths(bySubject: Tuning[][]): ChartSpec {
  const widest = Math.max(20, ...bySubject.flat().map(({ halfWidth }) => halfWidth));
  return {
    title: "Width of tuning",
    x: { label: "Contrast", log: true, domain: [0.22, 4.5], ticks: contrasts },
    y: { label: "Half-width", unit: "degrees", domain: [0, 10 * Math.ceil(widest / 10)] },
    series: subjects.map((subject, index) => {
      return {
        ...subject,
        mark: "line-and-points",
        x: contrasts,
        y: bySubject[index].map(({ halfWidth }) => halfWidth),
      };
    }),
    height: 260,
  };
}
