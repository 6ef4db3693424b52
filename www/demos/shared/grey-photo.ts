/** Photos as the patch models see them: grey, and small enough to explore at once. */
import { download } from "../../engine/download.ts";
import { remember } from "../../engine/remember.ts";
import { cleanSamples } from "../../samples/index.ts";
import { readSamplePng } from "./sample-png.ts";
import type { Spot } from "./spot-picker.ts";

export type SampleName = keyof typeof cleanSamples;
export type Grey = { data: Float32Array; width: number; height: number };
export type GreyPhoto = Grey & { credit: string };
export type Square = { left: number; top: number; side: number };

const longestSide = 600;
const shortestSide = 32;

export const samplePhoto = remember(async (name: SampleName): Promise<GreyPhoto> => {
  const { url, credit } = cleanSamples[name];
  return { ...(await readSamplePng(await download(url, "the sample photo"))), credit: `Photo: ${credit}.` };
});

/** Decodes a file. Only this downloads the photo codecs. */
export async function readGrey(
  file: Blob | Uint8Array,
  name: string,
  signal?: AbortSignal,
): Promise<GreyPhoto> {
  const { openPhoto } = await import("../../engine/photo/session.ts");
  const photo = await openPhoto(file, { signal });
  try {
    const { displayWidth, displayHeight } = photo.info;
    const scale = Math.min(1, longestSide / Math.max(displayWidth, displayHeight));
    const [width, height] = [displayWidth, displayHeight].map((length) => Math.round(length * scale));
    if (Math.min(width, height) < shortestSide) {
      const size = `${displayWidth}×${displayHeight}`;
      throw new Error(
        `At ${size} pixels this photo is too small or too narrow to cut patches from. Choose another.`,
      );
    }
    const data = await photo.crop({ x: 0, y: 0, scale, width, height }, 1);
    signal?.throwIfAborted();
    const reduced = scale < 1 ? ` and reduced to ${width}×${height}` : "";
    return { data, width, height, credit: `${name}, in grey${reduced}. It stays on your device.` };
  } finally {
    photo.close();
  }
}

/** The square inside the photo that is centred nearest to `spot`, with its corner on multiples of `stride`. */
export function squareAt(
  { width, height }: Omit<Grey, "data">,
  spot: Spot,
  side: number,
  stride = 1,
): Square {
  const start = (fraction: number, length: number) =>
    Math.max(0, Math.min(length - side, stride * Math.round((fraction * length - side / 2) / stride)));
  return { left: start(spot.x, width), top: start(spot.y, height), side };
}

export function cut({ data, width }: Grey, { left, top, side }: Square): Grey {
  const pixel = (_: unknown, index: number) =>
    data[(top + Math.floor(index / side)) * width + left + (index % side)];
  return { data: Float32Array.from({ length: side * side }, pixel), width: side, height: side };
}

/** A picture that is still being made, with `beneath` showing where it is NaN. */
export function fillIn(partial: Float32Array, beneath: Float32Array): Float32Array {
  return partial.map((value, pixel) => (Number.isNaN(value) ? beneath[pixel] : value));
}
