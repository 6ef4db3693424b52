/** Titled grids of patches, and the words for their grey scales. */
import { html } from "lit";
import type { GreyScale } from "../../ui/patch-grid.ts";
import "../../ui/patch-grid.ts";

type Sheet = {
  title: string;
  patches: Float32Array;
  side: number;
  /** The default stretches each patch on its own. */
  scale?: GreyScale;
  /** The default makes the grid square. */
  columns?: number;
  captions?: readonly string[];
  note?: string;
};

export function sheet({ title, patches, side, scale = "each", columns, captions, note }: Sheet) {
  const across = columns ?? Math.ceil(Math.sqrt(patches.length / side ** 2));
  return html`<div class="stack tight">
    <h2 class="minor">${title}</h2>
    <patchprior-patches quiet label=${title} .patches=${patches} .side=${side} .scale=${scale} .columns=${across}
      .captions=${captions} .style=${`--patch-gap: ${across > 8 ? 2 : 3}px`}></patchprior-patches>
    ${note && html`<p class="caption">${note}</p>`}
  </div>`;
}

/** Intensities in [0, 1] as grey levels from 0 to 255, the unit that the figures speak in. */
export const inLevels = (values: ArrayLike<number>): number[] => Array.from(values, (value) => 255 * value);

/** The scale that shows patches of this standard deviation with little clipping, in whole grey levels. */
export function scaleFor(deviation: number): readonly [number, number] {
  const reach = Math.max(1, Math.round(3 * 255 * deviation)) / 255;
  return [-reach, reach];
}

export function aboutMean([, white]: readonly [number, number]): string {
  const levels = Math.round(255 * white);
  return `Black and white are ${levels} grey level${levels === 1 ? "" : "s"} below and above each patch’s mean.`;
}

export const eachStretched = "Mid grey is zero, and each is stretched to its own extremes.";

export const percent = new Intl.NumberFormat("en-GB", { style: "percent", maximumSignificantDigits: 2 })
  .format;
