/** Stimuli and percepts as pictures, on one grey scale so that they can be compared. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import "../../../ui/patch-grid.ts";
import { side } from "../sizes.ts";

const greyScale = [-3, 3] as const;
export const greyScaleNote = "Black is −3 and white is 3.";

/** The pixels of one stimulus, percept or filter. */
export function tile(
  label: string,
  pixels: ArrayLike<number>,
  scale: readonly [number, number] | "each" = greyScale,
) {
  return html`<patchprior-patches class="tile" label=${label} side=${side} columns="1" quiet .scale=${scale}
    .patches=${guard([pixels], () => Float32Array.from(pixels))}></patchprior-patches>`;
}

/** A tile under SVG marks, whose unit is a pixel and whose origin is the top left corner. */
export function overlaid(
  label: string,
  pixels: ArrayLike<number> | undefined,
  marks: unknown = nothing,
  scale: readonly [number, number] = greyScale,
) {
  return html`<div class="marked">
    ${pixels ? tile(label, pixels, scale) : nothing}<svg viewBox="0 0 ${side} ${side}" aria-hidden="true">${marks}</svg>
  </div>`;
}

/** An SVG path that fills the pixels whose flags are set. */
export function pixelPath(flags: ArrayLike<number>): string {
  const square = (flag: number, pixel: number) =>
    flag ? `M${pixel % side} ${Math.floor(pixel / side)}h1v1h-1z` : "";
  return Array.from(flags, square).join("");
}
