/** Photos as the patch models see them: grey, and small enough to explore at once. */
import { remember } from "../../common/remember.ts";
import { download, type Image, openPhoto } from "../../engine/index.ts";
import { cleanSamples } from "../../samples/index.ts";
import { readSamplePng } from "./sample-png.ts";

export type SampleName = keyof typeof cleanSamples;
export type GreyPhoto = Image & { credit: string };

export const sampleNames = Object.keys(cleanSamples) as SampleName[];

const longestSide = 600;
const shortestSide = 32;

/** Loads a sample photo. Every caller gets the same object, so its pixels must not be changed. */
export const samplePhoto = remember(async (name: SampleName): Promise<GreyPhoto> => {
  if (!sampleNames.includes(name)) throw new TypeError(`The sample photos are ${sampleNames.join(", ")}.`);
  const { url, credit } = cleanSamples[name];
  return { ...(await readSamplePng(await download(url, "the sample photo"))), credit: `Photo: ${credit}.` };
});

/** Decodes a file. Only this downloads the photo codecs. */
export async function readGrey(
  file: Blob | Uint8Array,
  name = "Your photo",
  signal?: AbortSignal,
): Promise<GreyPhoto> {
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
    return {
      data,
      width,
      height,
      channels: 1,
      credit: `${name}, in grey${reduced}. It stays on your device.`,
    };
  } finally {
    photo.close();
  }
}

/** A picture that is still being made, with `beneath` showing where it is NaN. */
export function fillIn(partial: Float32Array, beneath: Float32Array): Float32Array {
  return partial.map((value, pixel) => (Number.isNaN(value) ? beneath[pixel] : value));
}
