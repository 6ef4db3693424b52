// Checking the arguments that the functions on patches share.

import { between, check, copyOf, whole, wholeBetween } from "../checks.ts";
import { checkImage, type Image } from "../denoise/image.ts";

/** Far larger pixels would overflow the densities. */
const largestPixel = 1e4;

export const patchSide = wholeBetween(1, 1024);
/** Noise that may drown any picture, as at the start of diffusion. */
export const anyNoise = between(0, 10_000);

export function checkSeed(seed: number | undefined): void {
  if (seed !== undefined) check("seed", seed, whole);
}

/** A checked copy to send to a worker. */
export function copyOfPixels(name: string, values: Float32Array): Float32Array {
  const copy = copyOf(name, values);
  const wrong = copy.findIndex((value) => !(Math.abs(value) <= largestPixel));
  if (wrong < 0) return copy;
  throw new RangeError(
    `Value ${wrong} of ${name} is ${copy[wrong]}. Pixels are finite numbers, on a scale of 0 to 1.`,
  );
}

/** A checked copy of an image that holds at least one patch, as the arguments that the worker takes. */
export function unpack(image: Image, side: number): [data: Float32Array, width: number, channels: number] {
  checkImage(image);
  const { data, width, height, channels } = image;
  if (Math.min(width, height) < side) {
    throw new RangeError(`A ${width} x ${height} image is too small for a ${side} x ${side} patch.`);
  }
  return [copyOfPixels("the image", data), width, channels];
}
