/** A bar across the stimulus, and the pixels that it covers. */
import { side } from "./sizes.ts";

/** Its width and its distance from the middle in pixels, and its angle in degrees anticlockwise from horizontal. */
export type Bar = { bar: number; place: number; slant: number };

/** How far a point lies from the middle, across a bar of this slant. The point is in pixels from the top left corner. */
export function across(x: number, y: number, slant: number): number {
  const angle = (slant * Math.PI) / 180;
  return (x - side / 2) * Math.sin(angle) + (y - side / 2) * Math.cos(angle);
}

/** 1 for each pixel whose centre is under the bar. */
export function covered({ bar, place, slant }: Bar): Uint8Array {
  return Uint8Array.from({ length: side ** 2 }, (_, pixel) => {
    // With an odd width some centres lie exactly on an edge. The small offset puts them all on one side of it.
    const distance = across((pixel % side) + 0.5, Math.floor(pixel / side) + 0.5, slant) - place + 1e-6;
    return Number(Math.abs(distance) < bar / 2);
  });
}
