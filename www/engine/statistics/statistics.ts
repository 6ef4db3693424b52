// What natural images have in common, measured on an image or on any patches.

import type { Statistics } from "#wasm/engine";
import { between, checkOptions, whole, wholeBetween } from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { copyOfPatches, cutPatches } from "../priors/pixels.ts";
import { sharedServices } from "../workers/engines.ts";

export interface StatisticsOptions {
  /** The side of a patch, from 3 to 64; the default is 8. */
  side?: number;
  /** Scales all the patches by one factor to have this contrast, for comparing a prior's samples with a photo. */
  contrast?: number;
  /** Which of an image's patches are drawn. Without a seed they are fresh. */
  seed?: number;
}

/** How many pixels are cut from an image: 40,000 patches of 8x8. */
const pixelsDrawn = 2_560_000;

/** Measures patches, or random patches of an image. Each loses its mean, and a colour image is turned grey first. */
export async function statisticsOf(
  source: Float32Array | Image,
  options: StatisticsOptions = {},
): Promise<Statistics> {
  checkOptions(options, { side: wholeBetween(3, 64), contrast: between(0, 100), seed: whole });
  const { side = 8, contrast, seed } = options;
  const count = Math.floor(pixelsDrawn / side ** 2);
  const patches =
    source instanceof Float32Array
      ? copyOfPatches(source, side)
      : await cutPatches(source, side, { count, seed });
  if (patches.length === 0) throw new RangeError("There are no patches to measure. Give at least one.");
  return sharedServices.statisticsOf(patches, side, contrast);
}
