// Patches from an image, noise, and scores: what an experiment needs of pixels, whichever the prior.

import { check, checkOptions, count, whole } from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { sharedServices } from "../workers/engines.ts";
import { anyNoise, checkSeed, copyOfPixels, patchSide, unpack } from "./checks.ts";

export interface PatchOptions {
  /** How far apart their corners lie. The default is 1; with `side`, no two overlap. */
  stride?: number;
  /** Draws at most this many at random, none of them twice. Left out, all are given, row by row. */
  count?: number;
  seed?: number;
}

/** Square patches of an image, one after another. A colour image is turned grey first. */
export async function cutPatches(
  image: Image,
  side: number,
  options: PatchOptions = {},
): Promise<Float32Array> {
  check("side", side, patchSide);
  checkOptions(options, { stride: count, count: whole, seed: whole });
  const { stride = 1, count: wanted, seed } = options;
  return sharedServices.cutPatches(...unpack(image, side), side, stride, wanted, seed);
}

export async function removeMeans(patches: Float32Array, side: number): Promise<Float32Array> {
  return sharedServices.removeMeans(copyOfPatches(patches, side), side);
}

/** The patches from the flattest to the strongest. */
export async function sortByContrast(patches: Float32Array, side: number): Promise<Float32Array> {
  return sharedServices.sortByContrast(copyOfPatches(patches, side), side);
}

/** Adds white Gaussian noise of standard deviation `sigma` on the 0-255 scale, without clipping. */
export async function addNoise(pixels: Float32Array, sigma: number, seed?: number): Promise<Float32Array> {
  check("sigma", sigma, anyNoise);
  checkSeed(seed);
  return sharedServices.addNoise(copyOfPixels("the pixels", pixels), sigma, seed);
}

/** The peak signal-to-noise ratio in decibels. It is infinite if the two are the same. */
export async function psnr(clean: Float32Array, estimate: Float32Array): Promise<number> {
  const first = copyOfPixels("the clean pixels", clean);
  const second = copyOfPixels("the estimate", estimate);
  if (first.length !== second.length || first.length === 0) {
    const lengths = `${first.length} and ${second.length}`;
    throw new RangeError(`The two must have the same number of pixels, 1 or more, but have ${lengths}.`);
  }
  return sharedServices.psnr(first, second);
}

export function copyOfPatches(patches: Float32Array, side: number): Float32Array {
  const copy = copyOfPixels("the patches", patches);
  check("side", side, patchSide);
  if (copy.length % side ** 2 === 0) return copy;
  throw new RangeError(`${copy.length} values are not a whole number of ${side}x${side} patches.`);
}
