/** A mixture in training: its components so far, and how well it fits. */
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Image, Snapshot } from "../../../engine/index.ts";
import { painted } from "../../../ui/canvas.ts";
import "../../../ui/patch-grid.ts";
import { chart, picture } from "../../../ui/panels.ts";
import { counted, percent, roundedRange, roundUp } from "../../shared/numbers.ts";
import { eachStretched } from "../../shared/panels/sheet.ts";
import { tinted } from "./maps.ts";

/** Neighbours in the list are a golden angle apart in hue, and take turns at three levels of lightness. */
function colourOf(component: number): number[] {
  const hue = 4.2 + 2.4 * component;
  const lightness = [135, 175, 105][component % 3];
  return [0, 1, 2].map((channel) => lightness + 115 * Math.cos(hue - (2 * Math.PI * channel) / 3));
}

export function learnersPanel({ steps, components }: Snapshot, side: number) {
  const card = ({ weight, deviation, axes, samples }: Snapshot["components"][number], index: number) =>
    html`<div class="learner">
      <i .style=${`background: rgb(${colourOf(index).map(Math.round)})`}></i>
      <patchprior-patches quiet label="Eigenvectors and samples of component ${index + 1}" .side=${side}
        .columns=${axes.length / side ** 2} .patches=${guard([axes], () => Float32Array.of(...axes, ...samples))}></patchprior-patches>
      <p class="caption numeric">${percent(weight)}, contrast ${(255 * deviation).toFixed(1)}</p>
    </div>`;
  return picture({
    title: `After ${counted(steps, "step")}`,
    body: html`<div class="cards">${components.map(card)}</div>`,
    caption: `Under each component’s colour: the four patterns that it expects most (its eigenvectors), four of its
      samples, its share of the photo, and its contrast in grey levels. ${eachStretched}`,
  });
}

export function fitPanel(bits: number[], gaussianBits: number) {
  return chart({
    title: "Fit to the photo",
    x: { label: "Step", domain: [0, Math.max(10, roundUp(bits.length - 1, 10))] },
    y: { label: "Log likelihood", unit: "bits/pixel", domain: roundedRange([...bits, gaussianBits], 0.5) },
    series: [
      { name: "Mixture", mark: bits.length > 30 ? "line" : "line-and-points", x: [...bits.keys()], y: bits },
    ],
    rules: [{ axis: "y", value: gaussianBits, label: "one Gaussian" }],
    height: 200,
  });
}

/** `assignments` has the component of each of the patches that tile the photo. */
export function sourcePanel(photo: Image, assignments: Uint8Array, side: number) {
  const title = "Who gets which patch";
  const body = guard([assignments], () => {
    const [columns, rows] = [photo.width, photo.height].map((length) => Math.floor(length / side));
    const tints = Array.from({ length: Math.max(...assignments) + 1 }, (_, k) => ({
      colour: colourOf(k),
      strength: 0.6,
    }));
    const image = tinted(photo, (pixel) => {
      const column = Math.min(columns - 1, Math.floor((pixel % photo.width) / side));
      const row = Math.min(rows - 1, Math.floor(pixel / photo.width / side));
      return tints[assignments[row * columns + column]];
    });
    return html`<canvas class="assigned" role="img" aria-label=${title} ${painted(image)}></canvas>`;
  });
  return picture({ title, body, widest: 640 });
}
