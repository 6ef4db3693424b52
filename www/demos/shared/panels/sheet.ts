/** Titled grids of patches, and the words for their grey scales. */
import { html } from "lit";
import type { GreyScale } from "../../../ui/canvas.ts";
import { picture } from "../../../ui/panels.ts";
import "../../../ui/patch-grid.ts";
import { counted } from "../numbers.ts";

type Sheet = {
  title: string;
  patches: Float32Array;
  side: number;
  /** The default stretches each patch on its own. */
  scale?: GreyScale;
  /** The default makes the grid square. */
  columns?: number;
  /** A few characters under each patch. */
  labels?: readonly string[];
  subtitle?: string;
  caption?: string;
};

export function sheet({ title, subtitle, caption, ...grid }: Sheet) {
  return picture({ title, subtitle, caption, body: patchGrid({ title, ...grid }), widest: 440 });
}

/** The grid alone. */
export function patchGrid({ title, patches, side, scale = "each", columns, labels }: Sheet) {
  const across = columns ?? Math.ceil(Math.sqrt(patches.length / side ** 2));
  return html`<patchprior-patches quiet label=${title} .patches=${patches} .side=${side} .scale=${scale} .columns=${across}
    .captions=${labels} .style=${`--patch-gap: ${across > 8 ? 2 : 3}px`}></patchprior-patches>`;
}

/** One scale for the samples of every model, so that their contrasts can be compared. */
export const sampleScale = [-64 / 255, 64 / 255] as const;

/** The scale that shows patches of this standard deviation with little clipping, in whole grey levels. */
export function scaleFor(deviation: number): readonly [number, number] {
  const reach = Math.max(1, Math.round(3 * 255 * deviation)) / 255;
  return [-reach, reach];
}

/** The sentence that explains such a scale. */
export function aboutMean([, white]: readonly [number, number]): string {
  const levels = Math.round(255 * white);
  return `Black and white are ${counted(levels, "grey level")} below and above each patch’s mean.`;
}

export const eachStretched = "Mid grey is zero, and each is stretched to its own extremes.";
