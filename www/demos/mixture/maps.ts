/** A photo coloured by the component that explains each patch, or by how surprising each patch is. */
import { html } from "lit";
import { painted } from "../../ui/patch-grid.ts";
import type { Grey } from "../shared/grey-photo.ts";
import type { Mixture } from "./element.ts";

type Colour = readonly number[];

/** In the order of the engine's orientations. The hues are Okabe and Ito's, which suit any colour vision. */
const orientations: Record<string, Colour> = {
  "no direction": [135, 135, 135],
  horizontal: [86, 180, 233],
  rising: [0, 158, 115],
  vertical: [230, 159, 0],
  falling: [204, 121, 167],
};
const hues = Object.values(orientations);

/** From night to flame, rising steadily in lightness. */
const heat: Colour[] = [
  [8, 6, 28],
  [72, 22, 108],
  [176, 52, 96],
  [243, 132, 36],
  [252, 246, 176],
];
const fewestBits = 1;
const mostBits = 7;

/** `ranks` holds each pixel's component, and NaN where that is not known yet. */
export function componentMap(photo: Grey, ranks: Float32Array, mixture: Mixture): ImageData {
  const colours = Array.from(mixture.deviations, (deviation, rank) => {
    // Contrasts span two orders of magnitude, so brightness follows their logarithm.
    const brightness = 0.15 + 0.85 * Math.min(1, Math.log2(1 + 255 * deviation) / 5) ** 3;
    return hues[mixture.orientations[rank]].map((channel) => channel * brightness);
  });
  return colourIn(photo, ranks, (rank) => colours[rank]);
}

export function surpriseMap(photo: Grey, bits: Float32Array): ImageData {
  return colourIn(photo, bits, (value) => ramp[Math.round(255 * shareOfRange(value))]);
}

export const componentKey = html`<p class="caption key">
  ${Object.entries(orientations).map(([name, colour]) => html`<span><i .style=${`background: rgb(${colour})`}></i>${name}</span>`)}
  <span>Brighter components have more contrast.</span>
</p>`;

const shareOfRange = (bits: number) =>
  Math.max(0, Math.min(1, (bits - fewestBits) / (mostBits - fewestBits)));

const ramp = Array.from({ length: 256 }, (_, level): Colour => {
  const position = (level / 256) * (heat.length - 1);
  const [from, to] = heat.slice(Math.floor(position));
  return from.map((channel, index) => channel + (position % 1) * (to[index] - channel));
});

const rampImage = new ImageData(
  Uint8ClampedArray.from(ramp.flatMap((colour) => [...colour, 255])),
  ramp.length,
);

export const surpriseKey = html`<p class="caption key">
  <span>${fewestBits} <canvas aria-hidden="true" ${painted(rampImage)}></canvas> ${mostBits} bits per pixel</span>
  <span>to store the original with this model, against 8 with none.</span>
</p>`;

/** The photo shows through where `values` is NaN. */
function colourIn(photo: Grey, values: Float32Array, colourOf: (value: number) => Colour): ImageData {
  const image = new ImageData(photo.width, photo.height);
  const { data } = image;
  values.forEach((value, pixel) => {
    const colour = Number.isNaN(value) ? undefined : colourOf(value);
    for (let channel = 0; channel < 3; channel++)
      data[4 * pixel + channel] = colour?.[channel] ?? 255 * photo.data[pixel];
    data[4 * pixel + 3] = 255;
  });
  return image;
}
