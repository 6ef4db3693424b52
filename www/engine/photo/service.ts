// One photo, inside its worker.

import { Photo } from "#wasm/photo";

export const open = (file: Uint8Array): Photo => Photo.open(file);

/** An empty photo with the metadata of `file`, for the browser's decoder to fill. */
export const blank = (file: Uint8Array, width: number, height: number): Photo =>
  Photo.blank(file, width, height);
