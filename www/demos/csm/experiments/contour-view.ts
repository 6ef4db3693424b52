/** Experiment: a cell with nothing in its receptive field responds to an illusory contour. */
import { html, nothing } from "lit";
import type { Cell, Contour } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import type { CsmFigure } from "../element.ts";
import { side } from "../fields.ts";
import { type Anatomy, sharedModel } from "../model.ts";
import { picture } from "../pictures.ts";
import { cellControls, controlNote, finding, measure, percent } from "./measure.ts";

/** Of the whole line. At higher contrasts the gap is too plainly empty for any prior to fill it. */
const contrast = 0.3;
const greyScale = [-1.5, 1.5] as const;

const models = [
  { name: "Hand-built component", control: false, handBuilt: true },
  { name: "Learned components", control: false, handBuilt: false },
  { name: "Gaussian scale mixture", control: true, handBuilt: false },
];

const lines = [
  ["whole", "Whole line"],
  ["gapped", "Gapped line"],
  ["crossed", "Crossed pieces"],
] as const;

const explanation = `Cut a gap in a line just where a cell looks, and that cell is given nothing at all. But if the two
  pieces switch on a component that expects the whole line, that component tells the cell to respond. That is a
  top-down effect, like the illusory contours that cells in the visual cortex respond to.`;

export function contourView(figure: CsmFigure, anatomy: Anatomy) {
  const { cell, seed } = figure.state;
  const stimuli = figure.derived.get("lines", [cell], async () =>
    (await sharedModel()).contours(cell - 1, contrast),
  );
  const { results, done, progress } = measure(
    figure,
    [cell],
    models.length,
    async (model) => (index) =>
      model.contour(models[index].control, models[index].handBuilt, cell - 1, contrast, seed),
  );
  const marked = (name: string, pixels?: number[]) => markedPicture(name, anatomy.cells[cell - 1], pixels);
  const share = (index: number) => percent(results[index].gapped / results[index].whole);
  const summary =
    () => `In the gap the cell gives ${share(0)} of its response to the whole line with the hand-built
    component, ${share(1)} with the learned components alone, and ${share(2)} in the control.`;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${cellControls(figure, anatomy)} ${figure.renderResample("Run again")} ${progress}</div>
    <div class="split">
      <div class="stack tight">
        <h2>What is shown <span class="caption">The ring marks the cell.</span></h2>
        <div class="trio">${lines.map(([key, name]) => marked(name, stimuli?.[key]))}</div>
        <h2>What each model sees in the gapped line</h2>
        <div class="trio">${models.map(({ name }, index) => marked(name, results[index]?.percept))}</div>
      </div>
      <div class="stack">
        <patchprior-chart .spec=${responses(results)}></patchprior-chart>
        ${finding(done && summary())}
        <p class="caption prose">The paper built its components by hand for this result. So does the first model here: it is the
          learned one plus a component made from this very line, so it illustrates the effect and predicts nothing. The ten learned
          components are broad regions, not lines. ${controlNote} The line has contrast ${contrast}; black is −1.5 and white is 1.5.</p>
      </div>
    </div>
  `;
}

function markedPicture(name: string, { x, y }: Cell, pixels?: number[]) {
  return html`<figure>
    <div class="marked">
      ${pixels ? picture(name, pixels, greyScale) : nothing}
      <svg viewBox="-0.5 -0.5 ${side} ${side}" aria-hidden="true"><circle class="ring" cx=${x} cy=${y} r="3.2" /></svg>
    </div>
    <figcaption>${name}</figcaption>
  </figure>`;
}

function responses(results: readonly Contour[]): ChartSpec {
  const x = ["Hand-built", "Learned", "Control"];
  return {
    title: "The cell’s response",
    x: { label: "Model" },
    y: { label: "Mean potential" },
    series: lines.map(([key, name]) => ({ name, mark: "bars", x, y: results.map((result) => result[key]) })),
  };
}
