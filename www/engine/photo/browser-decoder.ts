// AVIF, which only the browser can decode. Its pixels are read back through a small canvas.

import type { Rect } from "#wasm/photo";
import { StraightReader } from "./straight-alpha.ts";

/** Smaller than any screen, since large canvases fail silently on phones. */
const side = 256;
/** The most levels by which privacy protection may alter a pixel, for the photo still to be usable. */
const largestError = 4;

/** The upright sRGB picture in a file, or undefined where there is no decoder for it. */
export async function decodeInBrowser(file: Blob): Promise<ImageBitmap | undefined> {
  return globalThis.createImageBitmap?.(file, { premultiplyAlpha: "none" }).catch(() => undefined);
}

/** The RGBA pixels of a picture, one piece after another. */
export function* readBack(picture: ImageBitmap): Generator<[Rect, Uint8Array]> {
  const context = scratchCanvas();
  const straight = new StraightReader(picture);
  for (let y = 0; y < picture.height; y += side) {
    for (let x = 0; x < picture.width; x += side) {
      const width = Math.min(side, picture.width - x);
      const height = Math.min(side, picture.height - y);
      context.clearRect(0, 0, side, side);
      context.drawImage(picture, x, y, width, height, 0, 0, width, height);
      const rect = { x, y, width, height };
      const drawn = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
      yield [rect, straight.restore(rect, drawn)];
    }
  }
  straight.close();
}

/**
 * Privacy protection alters what a canvas gives back, so a known pattern makes the trip first.
 * Returns a notice if it came back slightly changed, and throws if it came back ruined.
 */
export function checkReadback(): string[] {
  const pattern = new ImageData(side, side);
  for (let index = 0; index < pattern.data.length; index++) {
    pattern.data[index] = index % 4 === 3 ? 255 : (index * 37) % 251;
  }
  const context = scratchCanvas();
  context.putImageData(pattern, 0, 0);
  const { data } = context.getImageData(0, 0, side, side);
  const errors = data.map((value, index) => Math.abs(value - pattern.data[index]));
  const error = errors.reduce((worst, own) => Math.max(worst, own));

  const advice =
    "Export the photo as a JPEG or PNG, which are read directly, or allow canvas access for this page.";
  if (error > largestError)
    throw new Error(`This browser's privacy protection scrambles photos of this format. ${advice}`);
  return error > 0
    ? [`This browser's privacy protection slightly alters photos of this format. ${advice}`]
    : [];
}

function scratchCanvas() {
  const canvas = new OffscreenCanvas(side, side);
  return canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
}
