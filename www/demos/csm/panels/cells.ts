/** Drawing cells as oriented bars where their filters lie, and choosing one. */
import { html, svg } from "lit";
import type { Cell, Portrait } from "../../../engine/index.ts";
import { select } from "../../../ui/controls.ts";
import { side } from "../sizes.ts";

/** The frame of a drawing in which one unit is a pixel of the stimulus. */
export const patchBox = `-1.5 -1.5 ${side + 2} ${side + 2}`;

/** A bar at the cell's place and angle. It is one wavelength long, up to 8 pixels. */
export function barPath({ x, y, orientation, frequency }: Cell): string {
  const reach = Math.min(4, 0.5 / frequency);
  const angle = (orientation * Math.PI) / 180;
  const [right, down] = [reach * Math.cos(angle), -reach * Math.sin(angle)];
  return `M${(x - right).toFixed(2)} ${(y - down).toFixed(2)}l${(2 * right).toFixed(2)} ${(2 * down).toFixed(2)}`;
}

/** The cells that a component uses, darker the larger their variance under it. The faintest are left out. */
export function portraitBars(cells: Cell[], { deviations }: Portrait) {
  const largest = Math.max(...deviations);
  return cells.flatMap((cell, index) => {
    const share = (deviations[index] / largest) ** 2;
    return share < 0.12 ? [] : [svg`<path class="bar" d=${barPath(cell)} opacity=${share.toFixed(2)} />`];
  });
}

export function portraitPicture(cells: Cell[], portrait: Portrait) {
  return html`<svg class="map portrait" viewBox=${patchBox} aria-hidden="true">${portraitBars(cells, portrait)}</svg>`;
}

/** The number of the cell nearest to a click on a drawing framed by `patchBox`. */
export function cellAt(cells: Cell[], event: MouseEvent): number {
  const toPatch = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPatch);
  const distances = cells.map(({ x, y }) => Math.hypot(x - point.x, y - point.y));
  return distances.indexOf(Math.min(...distances)) + 1;
}

const places = [
  ["top left", "top", "top right"],
  ["left", "centre", "right"],
  ["bottom left", "bottom", "bottom right"],
];

function describeCell({ x, y, orientation }: Cell): string {
  const third = (place: number) => Math.floor((3 * (place + 0.5)) / side);
  return `${Math.round(orientation) % 180}°, ${places[third(y)][third(x)]}`;
}

export function cellChoice(label: string, cells: Cell[], value: number, onChange: (cell: number) => void) {
  const options = cells.map((cell, index) => [index + 1, `${index + 1}: ${describeCell(cell)}`] as const);
  return select({ label, value, options, onChange });
}
