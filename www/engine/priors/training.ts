// A Gaussian mixture that learns from one image, a step of EM at a time.

import type { Snapshot } from "#wasm/engine";
import { check, checkOptions, whole, wholeBetween } from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { sharedServices } from "../workers/engines.ts";
import { unpack } from "./checks.ts";

export interface TrainingOptions {
  /** From 1 to 200; the default is 12. */
  components?: number;
  /** The side of a patch, from 2 to 16; the default is 8. */
  side?: number;
  /** One seed always gives the same steps; without a seed they are fresh. */
  seed?: number;
}

/** Likelihoods are in bits per pixel, on one fixed set of patches from the same image. */
export interface Training {
  /** The likelihood of a single Gaussian, to compare with. */
  readonly gaussianBits: number;
  /** One step of mini-batch EM, on 4,000 fresh patches. */
  step(): Promise<{ steps: number; bits: number }>;
  /** Goes back to the start, from which the same steps follow again. */
  restart(): Promise<void>;
  /** The mixture so far, with `count` eigenvectors and samples of each component. The default is 4. */
  snapshot(count?: number): Promise<Snapshot>;
  /** The likeliest component of each of `cutPatches(image, side, { stride: side })`, as an index into a snapshot's. */
  assignments(): Promise<Uint8Array>;
  /** The mixture so far as a model file, which `loadPrior` opens. */
  save(): Promise<Uint8Array>;
}

/** Starts with components that are white noise at the image's contrasts. A colour image is turned grey first. */
export async function trainMixture(image: Image, options: TrainingOptions = {}): Promise<Training> {
  checkOptions(options, { components: wholeBetween(1, 200), side: wholeBetween(2, 16), seed: whole });
  const { components = 12, side = 8, seed = Math.floor(Math.random() * 2 ** 32) } = options;
  const training = await sharedServices.startTraining(...unpack(image, side), side, components, seed);
  return {
    gaussianBits: await training.gaussianBits(),

    async step() {
      const [, bits] = await Promise.all([training.step(), training.bits()]);
      return { steps: bits.length - 1, bits: bits[bits.length - 1] };
    },

    restart: () => training.restart(),

    async snapshot(count = 4) {
      check("count", count, wholeBetween(1, 256));
      return training.snapshot(count);
    },

    assignments: () => training.assignments(),

    save: () => training.toBytes(),
  };
}
