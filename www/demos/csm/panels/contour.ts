/** The illusory contour: the time course of the responses, and one cell's stimuli, percepts and responses. */
import { html, svg } from "lit";
import type { Cell, Contour, Contours, OnsetReport } from "../../../engine/index.ts";
import type { Series } from "../../../ui/chart/chart.ts";
import { chart, picture } from "../../../ui/panels.ts";
import { counted } from "../../shared/numbers.ts";
import { latencyLabel, withError } from "../findings.ts";
import { overlaid } from "./pictures.ts";

const greyScale = [-1.5, 1.5] as const;

const lines = [
  ["whole", "Whole line"],
  ["gapped", "Gapped line"],
  ["crossed", "Crossed pieces"],
] as const;

const groups = [
  ["driven", "Driven cells"],
  ["component", "Component"],
  ["gap", "Cells in the gap"],
] as const;

/** Each curve is scaled to its own rise, so that their timing can be compared. One with no clear rise keeps the driven cells' scale. */
export function onsetPanel(report: OnsetReport) {
  const series = groups.map(([key, name], colour): Series => {
    const { means, rise, latency } = report[key];
    const full = latency ? rise.value : report.driven.rise.value;
    return {
      name: `${name}: ${latencyLabel(report, key)}`,
      x: [...means.keys()],
      y: means.map((mean) => (100 * (mean - means[0])) / full),
      colour,
      dashed: key === "component",
      mark: key === "gap" ? "line-and-points" : "line",
    };
  });
  const { trials, lag } = report;
  const lagNote = lag ? `, lag ${withError(lag)} sweeps` : "";
  return chart({
    title: "After a gapped line appears",
    // A label on the dotted line itself would run into the curves.
    subtitle: `${counted(trials, "trial")}${lagNote}. Curves are timed at the dotted line.`,
    x: { label: "Time since the line appeared", unit: "sweeps" },
    y: { label: "Rise", unit: "%", domain: [-15, 125], ticks: [0, 25, 50, 75, 100] },
    series,
    rules: [{ axis: "y", value: 25 }],
    height: 260,
  });
}

export function linesPanel(cell: Cell, stimuli?: Contours) {
  const body = html`<div class="trio">${lines.map(([key, name]) => markedPicture(name, cell, stimuli?.[key]))}</div>`;
  return picture({ title: "Lines for one cell", subtitle: "The ring marks the cell.", body });
}

export function perceptsPanel(cell: Cell, names: string[], results: readonly Contour[]) {
  const body = html`<div class="trio">${names.map((name, index) => markedPicture(name, cell, results[index]?.percept))}</div>`;
  return picture({ title: "What each model sees in the gapped line", body });
}

function markedPicture(name: string, { x, y }: Cell, pixels?: number[]) {
  return html`<figure>
    ${overlaid(name, pixels, svg`<circle class="ring" cx=${x + 0.5} cy=${y + 0.5} r="3.2" />`, greyScale)}
    <figcaption>${name}</figcaption>
  </figure>`;
}

export function responsesPanel(results: readonly Contour[]) {
  const x = ["Hand-built", "Learned", "Control"];
  return chart({
    title: "The cell’s response",
    x: { label: "Model" },
    y: { label: "Mean potential" },
    series: lines.map(([key, name]) => ({ name, mark: "bars", x, y: results.map((result) => result[key]) })),
  });
}
