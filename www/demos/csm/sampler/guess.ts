/** The chain's present guess: the stimulus beside the percept, and the cells, strengths and contrast behind it. */
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Cell } from "#wasm/engine";
import { barPath, cellAt, patchBox, portraitPicture } from "../cells.ts";
import type { CsmFigure } from "../element.ts";
import type { Anatomy } from "../model.ts";
import { greyScaleNote, picture } from "../pictures.ts";
import type { Moment } from "./run.ts";
import { traceColour } from "./traces.ts";

/** The potential at which a bar is at its boldest, and the values that fill the meters. */
const full = { v: 7, g: 0.8, z: 4 };

/** `lit` names the variable that has just been drawn, if any. */
export function guess(figure: CsmFigure, { cells, portraits }: Anatomy, moment: Moment, lit: string) {
  const { v, g, z } = moment.state;
  const light = (name: string) => (lit === name || lit === "all" ? "lit" : "");
  const strength = (value: number, k: number) => html`<li class="strength ${light(`g${k + 1}`)}">
    ${guard([portraits], () => portraitPicture(cells, portraits[k]))} ${meter(value / full.g)}
    <span class="caption numeric"><i>g</i><sub>${k + 1}</sub> <span>${value.toFixed(2)}</span></span>
  </li>`;
  return html`<div class="stack guess">
    <div class="trio">
      <figure>
        ${picture("The stimulus", moment.stimulus)}
        <figcaption><b>Stimulus <i>x</i></b> What the eye is given. ${greyScaleNote}</figcaption>
      </figure>
      <figure>
        ${picture("The percept", moment.percept)}
        <figcaption><b>Percept <i>zAv</i></b> What this guess would look like.</figcaption>
      </figure>
      <figure>
        <div class=${light("v")}>${guard([v, figure.state.watch], () => cellMap(figure, cells, v))}</div>
        <figcaption><b>Cells <i>v</i></b> One bar each: blue above rest, orange below.</figcaption>
      </figure>
    </div>
    <div class="stack tight">
      <p class="caption"><b>Components <i>g</i></b> Groups of cells that go together, and how strongly each is on.</p>
      <ol class="strengths">${Array.from(g, strength)}</ol>
    </div>
    <div class="stack tight">
      <p class="caption"><b>Contrast <i>z</i></b> One dial for the strength of the whole picture.</p>
      <div class="contrast ${light("z")}">${meter(z / full.z)}<span class="caption numeric"><i>z</i> ${z.toFixed(2)}</span></div>
    </div>
  </div>`;
}

function meter(share: number) {
  return html`<div class="meter"><div .style=${`width: ${100 * Math.min(1, share)}%`}></div></div>`;
}

function cellMap(figure: CsmFigure, cells: Cell[], v: Float32Array) {
  const { watch } = figure.state;
  const bar = (cell: Cell, index: number) => {
    const share = Math.min(1, Math.abs(v[index]) / full.v);
    return svg`<path class=${v[index] > 0 ? "bar above" : "bar below"} d=${guard([cell], () => barPath(cell))}
      opacity=${(0.06 + 0.94 * share ** 1.5).toFixed(2)} stroke-width=${(0.2 + 0.5 * share).toFixed(2)} />`;
  };
  const ring = (number: number, index: number) =>
    svg`<circle class="ring" cx=${cells[number - 1].x} cy=${cells[number - 1].y} r="1.3" stroke="var(--series-${traceColour(index) + 1})" />`;
  const choose = (event: MouseEvent) => {
    const watched = new Set([cellAt(cells, event), ...watch]);
    if (figure.shows("cell")) figure.set({ watch: [...watched].slice(0, Math.max(2, watch.length)) });
  };
  return html`<svg class="map cells" viewBox=${patchBox} role="img" @click=${choose}
    aria-label="The cells as bars, each at the place and angle that it responds to">${cells.map(bar)}${watch.map(ring)}</svg>`;
}
