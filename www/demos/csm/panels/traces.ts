/** The membrane potentials of the watched cells over time, how well the chain mixes, and all of it as CSV. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Cell } from "../../../engine/index.ts";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import { saveCsv } from "../../../ui/csv.ts";
import { chart } from "../../../ui/panels.ts";
import { roundUp } from "../../shared/numbers.ts";
import { isChange, type Moment, stepsPerSweep } from "../moment.ts";
import { cellChoice } from "./cells.ts";

const mostSweepsShown = 150;
/** With fewer sweeps than this, an effective sample size is only noise. */
const fewestSweepsJudged = 20;

/** The first two series colours are taken by the cells' signs. */
export const traceColour = (index: number) => 2 + index;

type Traces = {
  moment: Moment;
  cells: Cell[];
  /** The watched cells, from 1. */
  watch: readonly number[];
  /** Without this, the watched cells cannot be changed. */
  onWatch?: (watch: number[]) => void;
};

export function tracesPanel({ moment, cells, watch, onWatch }: Traces) {
  const choice = (number: number, index: number) =>
    cellChoice(index === 0 ? "Watch cell" : "and cell", cells, number, (cell) => {
      onWatch?.(watch.map((other, at) => (at === index ? cell : other === cell ? number : other)));
    });
  return html`<div class="stack tight">
    ${guard([moment, watch], () => chart(potentialsChart(moment, watch)))}
    <p class="caption numeric">${describeMixing(moment)}</p>
    <div class="row">${onWatch ? guard([watch], () => watch.map(choice)) : nothing}</div>
  </div>`;
}

function potentialsChart({ history, state, method }: Moment, watch: readonly number[]): ChartSpec {
  const stride = stepsPerSweep(method);
  const end = Math.max(10, state.steps / stride);
  const start = Math.max(0, end - mostSweepsShown);
  // Steps that leave v unchanged share its array, and add no point.
  const shown = history
    .filter(({ steps }) => steps >= start * stride)
    .filter(({ v }, index, all) => v !== all[index - 1]?.v);
  const x = shown.map(({ steps }) => steps / stride);
  const mark = shown.length < 30 ? "line-and-points" : "line";
  const series = watch.map((cell, index) => {
    const y = shown.map(({ v }) => v[cell - 1]);
    return { name: `Cell ${cell}`, x, y, mark, colour: traceColour(index), dashed: index % 2 === 1 } as const;
  });
  const reach = roundUp(Math.max(1, ...series.flatMap(({ y }) => y.map(Math.abs))), 4);
  // A change near the left end is not marked, since its label would overlap the axis title.
  const changes = history.filter((one) => isChange(one) && one.steps / stride > start + (end - start) / 8);
  return {
    title: "Membrane potentials",
    x: { label: "Time", unit: "sweeps", domain: [start, end] },
    y: { label: "Potential v", domain: [-reach, reach] },
    series,
    legend: true,
    rules: changes.slice(-1).map(({ steps, updated }) => {
      return { axis: "x", value: steps / stride, label: updated === "jump" ? "new stimulus" : "new clamp" };
    }),
    height: 190,
  };
}

function describeMixing({ sweeps, effectiveSize }: Moment): string {
  if (sweeps.length < fewestSweepsJudged)
    return `The effective sample size appears after ${fewestSweepsJudged} sweeps.`;
  return `Effective sample size: ${sweeps.length} sweeps are worth about ${Math.round(effectiveSize)} independent draws of z.`;
}

export function saveTraces({ history, method, state }: Moment, watch: readonly number[]): void {
  const strengths = Array.from(state.g, (_, k) => `g${k + 1}`);
  const potentials = watch.map((cell) => `v${cell}`);
  const columns = ["step", "sweep", "updated", "new stimulus", "z", ...strengths, ...potentials];
  const rounded = (value: number) => Number(value.toPrecision(7));
  const rows = history.map(({ steps, updated, z, g, v }) => {
    const values = [z, ...g, ...watch.map((cell) => v[cell - 1])].map(rounded);
    return [steps, Math.ceil(steps / stepsPerSweep(method)), updated, Number(updated === "jump"), ...values];
  });
  saveCsv(`CSM ${method} traces`, { columns, rows });
}
