/** How the correlations between cells change from one stimulus to another. */
import { html } from "lit";
import type { CorrelationResults } from "../../../engine/index.ts";
import { chart } from "../../../ui/panels.ts";
import { fixed, mean } from "../../shared/numbers.ts";
import { componentCount } from "../sizes.ts";
import { tile } from "./pictures.ts";
import { subjects } from "./results.ts";

export function stimulusThumbnails(names: readonly string[], stimuli: readonly Float32Array[]) {
  return stimuli.map(
    (pixels, index) => html`<div class="row">
      <div class="thumbnail">${tile(names[index], pixels, "each")}</div><span class="caption">${names[index]}</span>
    </div>`,
  );
}

/** If the model has more than ten components, only the ten strongest are shown. */
export function meanStrengthsPanel(
  names: readonly string[],
  { reports: [{ strengths }] }: CorrelationResults,
) {
  const peak = (k: number) => Math.max(strengths[0][k], strengths[1][k]);
  const strongest = [...strengths[0].keys()].sort((first, second) => peak(second) - peak(first));
  const shown = strongest.slice(0, componentCount).sort((first, second) => first - second);
  return chart({
    title: "Which components are on",
    x: { label: "Component" },
    y: { label: "Mean strength g" },
    series: strengths.map((g, index) => ({
      name: names[index],
      mark: "bars",
      x: shown.map((k) => `${k + 1}`),
      y: shown.map((k) => g[k]),
    })),
  });
}

/** One plot for each stimulus, on the same scales. Their shapes differ only by the correlation. */
export function pairPanel(names: readonly string[], { cells, reports: [ours] }: CorrelationResults) {
  const axis = (cell: number) => ({ label: `Cell ${cell + 1}`, unit: "z-score", domain: [-4, 4] as const });
  const plots = ours.pairs.map(({ first, second, correlation }, index) => {
    const [x, y] = [first, second].map(standardised);
    return chart({
      title: `${names[index]}: r = ${fixed(correlation, 2)}`,
      x: axis(cells[0]),
      y: axis(cells[1]),
      series: [{ name: names[index], mark: "points", x, y, colour: index }],
      height: 300,
    });
  });
  return html`<div class="columns" .style=${"--column: 240px"}>${plots}</div>`;
}

function standardised(values: number[]): number[] {
  const centre = mean(values);
  const deviation = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  return values.map((value) => (value - centre) / deviation);
}

export function changesPanel({ reports }: CorrelationResults, part: "total" | "conditional") {
  return chart({
    title: part === "total" ? "All pairs, in total" : "All pairs, g and z held",
    x: { label: "Compared with" },
    y: { label: "Mean change in correlation" },
    series: subjects.map(({ name, colour }, index) => {
      const { stimuli, repeats } = reports[index][part];
      return { name, colour, mark: "bars", x: ["The other stimulus", "A repeat"], y: [stimuli, repeats] };
    }),
  });
}
