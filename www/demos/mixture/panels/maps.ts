/** A photo coloured by the component that explains each patch, or by how surprising each patch is. */
import { html } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Image, Orientation, Summary } from "../../../engine/index.ts";
import { heatColour, heatGradient } from "../../../ui/heat.ts";
import type { Colour } from "../../shared/panels/mosaic.ts";

/** After Okabe and Ito's hues, which suit any colour vision. */
const orientations: Record<Orientation, Colour> = {
  none: [240, 228, 66],
  horizontal: [0, 130, 230],
  rising: [0, 158, 115],
  vertical: [235, 94, 0],
  falling: [220, 100, 190],
};

/** The ends of the surprise's colour scale, in bits per pixel. */
const fewestBits = 1;
const mostBits = 7;

/** `ranks` holds each pixel's component, and NaN where that is not known yet. */
export function componentMap(photo: Image, ranks: Float32Array, components: Summary[]): ImageData {
  const tints = components.map(({ deviation, orientation }) => ({
    colour: orientations[orientation],
    // Contrasts span two orders of magnitude, so the strength follows their logarithm.
    strength: 0.85 * Math.min(1, Math.log2(1 + 255 * deviation) / 4.5) ** 2,
  }));
  return tinted(photo, (pixel) => tints[ranks[pixel]]);
}

export function surpriseMap(photo: Image, bits: Float32Array): ImageData {
  return tinted(photo, (pixel) => heatTints[Math.round(255 * shareOfRange(bits[pixel]))]);
}

export const componentKey = html`<p class="caption key">
  ${Object.entries(orientations).map(([name, colour]) => html`<span><i .style=${`background: rgb(${colour})`}></i>${name === "none" ? "no direction" : name}</span>`)}
  <span>The colour is the way that a component’s edges run. Faint components leave the photo grey.</span>
</p>`;

const shareOfRange = (bits: number) => clamp((bits - fewestBits) / (mostBits - fewestBits), 0, 1);

/** Computed once, since a photo has far more pixels than there are colours. */
const heatTints = Array.from({ length: 256 }, (_, level) => ({
  colour: heatColour(level / 255),
  strength: 1,
}));

export const surpriseKey = html`<p class="caption key">
  <span>${fewestBits} <i class="ramp" .style=${`background: ${heatGradient}`}></i> ${mostBits} bits per pixel</span>
  <span>to store the original with this model, against 8 with no model.</span>
</p>`;

/** A `strength` of 1 hides the photo. */
type Tint = { colour: Colour; strength: number };

/** The photo under a tint for each pixel, and bare where there is none. */
export function tinted(photo: Image, tintOf: (pixel: number) => Tint | undefined): ImageData {
  const image = new ImageData(photo.width, photo.height);
  const { data } = image;
  for (let pixel = 0; pixel < photo.data.length; pixel++) {
    const grey = 255 * photo.data[pixel];
    const tint = tintOf(pixel);
    for (let channel = 0; channel < 3; channel++)
      data[4 * pixel + channel] = tint ? grey + tint.strength * (tint.colour[channel] - grey) : grey;
    data[4 * pixel + 3] = 255;
  }
  return image;
}
