/** The chain's present guess: the stimulus beside the percept and its running mean, and the cells behind them. */
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Cell } from "../../../engine/index.ts";
import { picture } from "../../../ui/panels.ts";
import { series } from "../../../ui/theme.ts";
import { barPath, cellAt, patchBox } from "./cells.ts";
import { greyScaleNote, tile } from "./pictures.ts";
import { traceColour } from "./traces.ts";

/** The potential at which a bar is at its boldest. */
const boldest = 7;
const widest = 360;

/** The class that highlights the variable `name` if it has just been drawn. `lit` names the one that has, or is "all". */
export const light = (lit: string, name: string) => (lit === name || lit === "all" ? "lit" : "");

export function stimulusPanel(pixels: Float32Array, details: boolean) {
  const caption = details && `What the eye is given. ${greyScaleNote}`;
  return picture({ title: "Stimulus", subtitle: "x", body: tile("The stimulus", pixels), caption, widest });
}

export function perceptPanel(pixels: Float32Array, details: boolean) {
  const caption = details && "The percept: what this guess would look like.";
  return picture({ title: "One guess", subtitle: "zAv", body: tile("The percept", pixels), caption, widest });
}

export function meanPanel(pixels: Float32Array, sweeps: number, details: boolean) {
  const caption = details && "One guess from each sweep since the last change, averaged.";
  const subtitle = `of ${Math.max(1, sweeps)}`;
  return picture({ title: "Mean", subtitle, body: tile("The mean percept", pixels), caption, widest });
}

type Cells = {
  cells: Cell[];
  v: Float32Array;
  lit: string;
  /** The cells to mark with a ring, numbered from 1. */
  watch: readonly number[];
  onChoose: (cell: number) => void;
  details: boolean;
};

export function cellsPanel({ cells, v, lit, watch, onChoose, details }: Cells) {
  const bar = (cell: Cell, index: number) => {
    const share = Math.min(1, Math.abs(v[index]) / boldest);
    return svg`<path class=${v[index] > 0 ? "bar above" : "bar below"} d=${guard([cell], () => barPath(cell))}
      opacity=${(0.06 + 0.94 * share ** 1.5).toFixed(2)} stroke-width=${(0.2 + 0.5 * share).toFixed(2)} />`;
  };
  const ring = (number: number, index: number) =>
    svg`<circle class="ring" cx=${cells[number - 1].x} cy=${cells[number - 1].y} r="1.3" stroke=${series(traceColour(index))} />`;
  const body = html`<div class=${light(lit, "v")}>
    <svg class="map cells" viewBox=${patchBox} role="img" @click=${(event: MouseEvent) => onChoose(cellAt(cells, event))}
      aria-label="The cells as bars, each at the place and angle that it responds to">${guard([v], () => cells.map(bar))}${watch.map(ring)}</svg>
  </div>`;
  const caption = details && "Each bar is a cell: blue above rest, orange below.";
  return picture({ title: "Cells", subtitle: "v", body, caption, widest });
}
