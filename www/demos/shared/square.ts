/** Places in a photo, and the squares that are cut out around them. */
import { clamp } from "../../common/clamp.ts";
import type { Image } from "../../engine/index.ts";

/** A place in a picture, as fractions of its width and height. */
export type Spot = { x: number; y: number };
export type Square = { left: number; top: number; side: number };

/** The square inside the picture that is centred nearest to `spot`, with its corner on multiples of `stride`. */
export function squareAt(
  { width, height }: { width: number; height: number },
  spot: Spot,
  side: number,
  stride = 1,
): Square {
  const start = (fraction: number, length: number) =>
    clamp(stride * Math.round((fraction * length - side / 2) / stride), 0, Math.max(0, length - side));
  return { left: start(spot.x, width), top: start(spot.y, height), side };
}

/** Copies a square out of a grey image. */
export function cut({ data, width }: Image, { left, top, side }: Square): Image {
  const pixel = (_: unknown, index: number) =>
    data[(top + Math.floor(index / side)) * width + left + (index % side)];
  return { data: Float32Array.from({ length: side * side }, pixel), width: side, height: side, channels: 1 };
}
