// A whole picture of dead leaves.

import { check, checkOptions, whole, wholeBetween } from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { sharedServices } from "../workers/engines.ts";

export interface LeavesOptions {
  /** From 16 to 2048 pixels; the default is 512. */
  width?: number;
  height?: number;
  /** With one seed, a larger count adds to the same leaves; without a seed they are fresh. */
  seed?: number;
}

const length = wholeBetween(16, 2048);

/** A grey picture on which `count` textured discs have fallen. One disc for every 200 pixels nearly covers it. */
export async function fallenLeaves(count: number, options: LeavesOptions = {}): Promise<Image> {
  check("count", count, wholeBetween(0, 100_000));
  checkOptions(options, { width: length, height: length, seed: whole });
  const { width = 512, height = 512, seed } = options;
  const data = await sharedServices.fallenLeaves(width, height, count, seed);
  return { data, width, height, channels: 1 };
}
