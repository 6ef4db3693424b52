/** The pictures of a restoration: before, after, and what the guesses make of a hole. */
import { html } from "lit";
import type { Image } from "../../../engine/index.ts";
import { painted, photoImage } from "../../../ui/canvas.ts";
import { heatColour, heatGradient } from "../../../ui/heat.ts";
import { picture } from "../../../ui/panels.ts";

const hiddenColour = [28, 75, 176];
export const hiddenInk = `rgb(${hiddenColour.join()})`;
/** The greatest width of a panel that is shown alone, in pixels. */
export const widest = 512;

export function imageCanvas(label: string, image: ImageData) {
  return html`<canvas class="whole" role="img" aria-label=${label} ${painted(image)}></canvas>`;
}

/** A grey picture, the mask of its hidden pixels, and an image of it with those in blue. */
export type Erased = { clean: Image; hidden: Uint8Array; image: ImageData };

export function erase(clean: Image, hidden: Uint8Array): Erased {
  const image = photoImage(clean);
  hidden.forEach((isHidden, pixel) => {
    if (isHidden) image.data.set(hiddenColour, 4 * pixel);
  });
  return { clean, hidden, image };
}

export function damagedPanel(body: unknown, hidden: Uint8Array, hint = "") {
  const seen = 100 - (100 * hidden.reduce((sum, isHidden) => sum + isHidden, 0)) / hidden.length;
  const key = html`<p class="caption"><span class="hidden-colour">Blue pixels</span> are gone. ${hint}</p>`;
  const subtitle = `${Math.round(seen)}% of the pixels`;
  return picture({ title: "What is left", subtitle, body, key, widest });
}

/** `psnr` is known once the last pass is made. */
export type Answer = { image: ImageData; pass: number; psnr?: number };

export function answerPanel({ image, pass, psnr }: Answer) {
  const error = psnr !== undefined && (255 * 10 ** (-psnr / 20)).toFixed(1);
  const key = html`<p class="caption numeric">
    ${error ? html`<span role="status">Off by <strong>${error}</strong> grey levels of 255, typically.</span>` : `Pass ${pass}…`}
  </p>`;
  return picture({ title: "Brought back", body: imageCanvas("The restored picture", image), key, widest });
}

/** Stands in for a result while every pixel is hidden. */
export function emptyPanel(title: string) {
  const body = html`<p class="empty caption" role="status">Every pixel is erased, so there is nothing to work from.</p>`;
  return picture({ title, body, widest });
}

export function guessesPanel(guesses: readonly ImageData[], count: number, areExact: boolean) {
  const guess = (_: unknown, index: number) =>
    html`<div>${guesses[index] && imageCanvas(`Guess ${index + 1}`, guesses[index])}</div>`;
  const key = html`<p class="caption">
    These are <strong>${areExact ? "exact" : "approximate"}</strong> draws from what this prior believes.
  </p>`;
  const body = html`<div class="guesses">${Array.from({ length: count }, guess)}</div>`;
  return picture({ title: "Four guesses", body, key, widest });
}

/** The standard deviation, in grey levels, at which the heat map is brightest. */
const greatestSpread = 40;

/** The standard deviation of each pixel over the guesses, as a heat map. */
export function spreadImage(guesses: readonly Image[]): ImageData {
  const image = new ImageData(guesses[0].width, guesses[0].height);
  for (let pixel = 0; pixel < image.width * image.height; pixel++) {
    const levels = guesses.map(({ data }) => 255 * data[pixel]);
    const mean = levels.reduce((sum, level) => sum + level) / levels.length;
    const spread = Math.hypot(...levels.map((level) => level - mean)) / Math.sqrt(levels.length - 1);
    image.data.set([...heatColour(spread / greatestSpread), 255], 4 * pixel);
  }
  return image;
}

export function spreadPanel(image: ImageData) {
  const key = html`<p class="caption ramp">0<i .style=${`background: ${heatGradient}`}></i>${greatestSpread} grey levels</p>`;
  const body = imageCanvas("How far the guesses differ", image);
  return picture({ title: "Where they differ", body, key, widest });
}
