/** A square scatter plot, and the marks that are drawn on it. Its SVG is 100 units a side, from the top left. */

import { html, nothing, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import { clamp } from "../../../common/clamp.ts";
import type { Ellipse } from "../../../engine/index.ts";
import { picture } from "../../../ui/panels.ts";
import { type Steering, steered } from "../../../ui/steering.ts";

/** As fractions of the plane, from its bottom left. */
export type Place = readonly [across: number, up: number];

/** A place that the pointer and the arrow keys move. */
export type Handle = { label: string; text: string; place: Place; onMove: (place: Place) => void };

type Plane = {
  title: string;
  subtitle?: string;
  /** What it shows, for screen readers. */
  description: string;
  across: string;
  up: string;
  marks: unknown;
  handle?: Handle;
};

const x = (across: number) => Math.round(1e4 * across) / 100;
const y = (up: number) => x(1 - up);

export function plane({ title, subtitle, description, across, up, marks, handle }: Plane) {
  const body = html`<p class="caption axis">↑ ${up}</p>
    <div class="plane" ${steered(handle ? steeringOf(handle) : {})}>
      <svg viewBox="0 0 100 100" role="img" aria-label=${description} fill="none" stroke-linecap="round">${marks}</svg>
      ${handle ? grip(handle) : nothing}
    </div>
    <p class="caption axis">${across} →</p>`;
  return picture({ title, subtitle, body, widest: 520 });
}

function steeringOf({ place: [across, up], onMove }: Handle): Steering {
  return {
    onDrag: (place) => onMove([place.x, 1 - place.y]),
    onArrow: (direction, withShift) => {
      const stride = (withShift ? 20 : 2) / 255;
      onMove([across + stride * direction.x, up - stride * direction.y]);
    },
  };
}

function grip({ label, text, place: [across, up] }: Handle) {
  return html`<div class="handle" role="slider" tabindex="0" aria-label=${label} aria-valuenow=${x(across)}
    aria-valuetext=${text} .style=${`left: ${x(across)}%; top: ${y(up)}%`}></div>`;
}

/** Dots are drawn in this many layers, so that they darken where they crowd. */
const layers = 4;

/** `places` is called again only when one of `inputs` changes. */
export function dots(inputs: unknown[], colour: string, places: () => Place[]) {
  return guard([colour, ...inputs], () => {
    const moves = places().map(([across, up]) => `M${x(across)} ${y(up)}h.01`);
    const layer = (index: number) => moves.filter((_, dot) => dot % layers === index).join("");
    return Array.from(
      { length: layers },
      (_, index) => svg`<path d=${layer(index)} stroke=${colour} stroke-width="0.9" stroke-opacity="0.4" />`,
    );
  });
}

/** A place beyond the plane is marked on its border. */
export function ring(place: Place, colour: string, fill = "none") {
  const [across, up] = place.map((fraction) => clamp(fraction, 0, 1));
  return svg`<circle cx=${x(across)} cy=${y(up)} r="2" stroke="var(--paper)" stroke-width="1.7" />
    <circle cx=${x(across)} cy=${y(up)} r="2" stroke=${colour} stroke-width="0.9" fill=${fill} />`;
}

export function line(places: readonly Place[], colour: string, width: number) {
  const points = places.map(([across, up]) => `${x(across)},${y(up)}`).join(" ");
  return svg`<polyline points=${points} stroke=${colour} stroke-width=${width} stroke-linejoin="round" />`;
}

/** Drawn two standard deviations out, and shaded by `shade`, from 0 to 1. */
export function oval({ centre, deviations, angle }: Ellipse, colour: string, shade: number, opacity = 1) {
  const turn = `translate(${x(centre[0])} ${y(centre[1])}) rotate(${(-180 * angle) / Math.PI})`;
  return svg`<ellipse transform=${turn} rx=${200 * deviations[0]} ry=${200 * deviations[1]} stroke=${colour}
    stroke-width="0.5" fill=${colour} fill-opacity=${shade} opacity=${opacity} />`;
}

/** Shades a grid that fills the plane. The shades are given column by column, from the bottom left. */
export function shadedGrid(shades: Float32Array, rows: number, colour: string) {
  const [width, height] = [(100 * rows) / shades.length, 100 / rows];
  const square = (shade: number, index: number) =>
    svg`<rect x=${width * Math.floor(index / rows)} y=${100 - height * (1 + (index % rows))} width=${width}
      height=${height} fill-opacity=${shade} />`;
  return guard(
    [shades],
    () => svg`<g fill=${colour} shape-rendering="crispEdges">${Array.from(shades, square)}</g>`,
  );
}

/** Strips from black to white, along the bottom and the left. */
export const greyAxes = Array.from({ length: 25 }, (_, step) => {
  const grey = `hsl(0 0% ${(100 * step) / 24}%)`;
  return svg`<path d=${`M${4 * step} 98.4h4.1v1.6h-4.1zM0 ${96 - 4 * step}h1.6v4.1H0z`} fill=${grey} />`;
});
