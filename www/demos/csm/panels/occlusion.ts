/** A stimulus under a bar that can be dragged, what the model sees behind it, and the components that supply that. */

import { html, nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { clamp } from "../../../common/clamp.ts";
import type { Cell, Portrait } from "../../../engine/index.ts";
import { greyImage, painted } from "../../../ui/canvas.ts";
import { picture } from "../../../ui/panels.ts";
import { steered } from "../../../ui/steering.ts";
import { across, type Bar, covered } from "../bar.ts";
import { side } from "../sizes.ts";
import { portraitPicture } from "./cells.ts";
import { overlaid, pixelPath } from "./pictures.ts";

const widest = 420;

/** Draws in a frame in which the bar is vertical, through the origin. */
function alongBar({ place, slant }: Bar, marks: unknown) {
  return svg`<g transform="translate(${side / 2} ${side / 2}) rotate(${90 - slant}) translate(${place})">${marks}</g>`;
}

function edges({ bar }: Bar) {
  return bar > 0
    ? svg`<path class="edge" d="M${-bar / 2} ${-side}V${side}M${bar / 2} ${-side}V${side}" />`
    : nothing;
}

type Covered = {
  stimulus: Float32Array;
  bar: Bar;
  gap: "hidden" | "blank";
  /** Left out, the bar cannot be moved. */
  onMove?: (place: number) => void;
};

export function coveredPanel({ stimulus, bar, gap, onMove }: Covered) {
  const move = (place: number) => onMove?.(clamp(Math.round(place), -side / 2, side / 2));
  const steering = steered({
    onDrag: ({ x, y }) => move(across(side * x, side * y, bar.slant)),
    onArrow: ({ x, y }) => move(bar.place + x + y),
  });
  const grip = onMove && svg`<path class="grip" d="M-0.6 -1.1l-1.1 1.1l1.1 1.1M0.6 -1.1l1.1 1.1l-1.1 1.1" />`;
  const marks = svg`<path class="cover ${gap}" d=${pixelPath(covered(bar))} />
    ${alongBar(bar, [gap === "blank" ? edges(bar) : nothing, grip])}`;
  const scene = overlaid("The stimulus", stimulus, marks);
  // A vertical bar moves sideways, which leaves a finger free to scroll the page.
  const movable = html`<div class="draggable ${Math.abs(bar.slant - 90) < 45 ? "sideways" : ""}" role="slider" tabindex="0"
    aria-label="The bar’s place" aria-valuemin=${-side / 2} aria-valuemax=${side / 2} aria-valuenow=${bar.place}
    ${steering}>${scene}</div>`;
  return picture({
    title: "Stimulus",
    key: onMove && html`<p class="caption">Drag the <span class="covering">bar</span>.</p>`,
    body: onMove ? movable : scene,
    widest,
  });
}

export function completedPanel(percept: Float32Array, bar: Bar) {
  return picture({
    title: "What it sees",
    body: overlaid("The mean percept", percept, alongBar(bar, edges(bar))),
    key: html`<p class="caption">The bar lies between the <span class="covering">dashes</span>.</p>`,
    widest,
  });
}

type Responsible = {
  cells: Cell[];
  portraits: Portrait[];
  /** Each component's part in what is seen. */
  parts?: Float32Array;
};

export function responsiblePanel({ cells, portraits, parts }: Responsible) {
  const largest = Math.max(1e-9, ...(parts ?? []));
  // Thin components are sorted by their angle. Broad ones have none, and come last.
  const angle = (k: number) => portraits[k].shape?.orientation ?? 360;
  const order = [...portraits.keys()].sort((first, second) => angle(first) - angle(second));
  const item = (k: number) => {
    const { contour } = portraits[k];
    const face = () =>
      contour
        ? html`<canvas class="pixelated" ${painted(greyImage(Float32Array.from(contour), side, "each"))}></canvas>`
        : portraitPicture(cells, portraits[k]);
    const share = Math.max(0, parts?.[k] ?? 0) / largest;
    return html`<li class=${share > 0.999 ? "responsible" : ""} title="Component ${k + 1}" .style=${`--share: ${Math.sqrt(share).toFixed(2)}`}>
      ${guard([portraits[k]], face)}<div class="veil"></div>
    </li>`;
  };
  const columns = Math.max(2, Math.ceil(Math.sqrt(1.25 * portraits.length)));
  return picture({
    title: portraits.length === 1 ? "Its one component" : "Its components",
    subtitle: "learned from photographs",
    body: html`<div role="img" aria-label="The components, with those lit that supply the percept">
      <ol class="wall" .style=${`--count: ${columns}`}>${order.map(item)}</ol>
    </div>`,
    key: html`<p class="caption">The <span class="supplying">lit ones</span> supply what it sees.</p>`,
    widest: 560,
  });
}
