/** Versions of one crop side by side, each with its score. */
import { html } from "lit";
import { painted } from "../../../ui/canvas.ts";
import { picture } from "../../../ui/panels.ts";

type Crop = { name: string; image: ImageData; score: string };

export function cropsPanel(crops: Crop[]) {
  const crop = ({ name, image, score }: Crop) => html`<figure>
    <canvas class="pixelated" role="img" aria-label="The crop: ${name}" ${painted(image)}></canvas>
    <figcaption><strong>${name}</strong> <span class="numeric">${score}</span></figcaption>
  </figure>`;
  return picture({ title: "The crop", body: html`<div class="crops">${crops.map(crop)}</div>` });
}
