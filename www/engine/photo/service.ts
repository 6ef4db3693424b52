// One photo, inside its worker.

import { Photo, type Rect } from "#wasm/photo";

export const open = (file: Uint8Array): Photo => Photo.open(file);

/** An empty photo with the metadata of `file`, for the browser's decoder to fill. */
export const blank = (file: Uint8Array, width: number, height: number): Photo =>
  Photo.blank(file, width, height);

/**
 * A tile's array goes to a denoising worker and comes back with the result, and is then used again. Left to the
 * collector, spent arrays pile up to some 60 MB in every worker.
 */
const spares: Float32Array[] = [];

export const read = (photo: Photo, rect: Rect): Float32Array => photo.read(rect, spares.pop());

export function write(photo: Photo, rect: Rect, pixels: Float32Array): void {
  photo.write(rect, pixels);
  spares.push(new Float32Array(pixels.buffer));
}
