/** The photo with its window, and what is measured on the one patch inside it. */
import { html } from "lit";
import { picture } from "../../../ui/panels.ts";
import { series } from "../../../ui/theme.ts";
import { patchGrid } from "../../shared/panels/sheet.ts";
import { spotPicker } from "../../shared/panels/spot-picker.ts";
import { side } from "../priors.ts";
import { colours, inColour, levels } from "./words.ts";

export function windowPanel(picker: Omit<Parameters<typeof spotPicker>[0], "label">) {
  return picture({ title: "Drag here", body: spotPicker({ label: "The window", ...picker }), widest: 520 });
}

const enlarged = (patch: Float32Array) =>
  patchGrid({ title: "The patch", patches: patch, side, scale: [0, 1] });

/** What is shown around the enlarged patch. */
export type PatchNotes = { beside: unknown; below?: unknown; overlay?: unknown };

export function patchPanel(patch: Float32Array, { beside, below, overlay }: PatchNotes) {
  const body = html`<div class="stack tight">
    <div class="sum"><div class="enlarged">${enlarged(patch)}${overlay}</div>${beside}</div>${below}
  </div>`;
  return picture({ title: "This patch", body, widest: 320 });
}

export const firstTwoPixels = html`<svg viewBox="0 0 ${side} ${side}" aria-hidden="true">
  <path d="M0 0h2v1H0zM1 0v1" fill="none" stroke=${series(colours.patch)} stroke-width="0.25" />
</svg>`;

/** The rest of the equation "patch × filter = response". `filter` is an index into `stripes`. */
export function filtered(name: string, stripes: Float32Array, filter: number, response: number) {
  const patches = stripes.subarray(filter * side ** 2, (filter + 1) * side ** 2);
  return html`× ${patchGrid({ title: name, patches, side })} = ${inColour(colours.patch, levels(response))}`;
}

/** The patch once more, for a second line. */
export const again = (patch: Float32Array, measurement: unknown) =>
  html`<div class="sum">${enlarged(patch)}${measurement}</div>`;
