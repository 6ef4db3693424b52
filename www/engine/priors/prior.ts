// The priors of Zoran and Weiss: scoring, denoising and sampling grey patches, and looking inside the mixtures.

import type {
  Component,
  DiffusionLevel,
  Explanation,
  Prior as Model,
  Quantity,
  Schedule,
  Summary,
} from "#wasm/engine";
import { remember } from "../../common/remember.ts";
import { hasModel, loadModel } from "../assets.ts";
import {
  between,
  check,
  checkOptions,
  copyOf,
  count,
  index,
  oneOf,
  type Rule,
  whole,
  wholeBetween,
} from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { deferred, type Remote } from "../workers/connection.ts";
import { type LoadOptions, type Placed, place, wantsOwnWorker } from "../workers/placement.ts";
import { anyNoise, checkSeed, unpack } from "./checks.ts";
import { type PriorKind, priorKinds } from "./kinds.ts";

/**
 * Patches are `side` by `side` pixels on a scale of 0 to 1, row by row, one patch after another. `sigma` is the
 * standard deviation of white noise, on the 0-255 scale. One seed always gives the same draws; with none they are fresh.
 */
export interface Prior extends MixtureMethods {
  readonly kind: PriorKind;
  readonly side: number;
  /** False where `logLikelihood` is an estimate, which takes seconds for each patch. */
  readonly exact: boolean;
  /** The log density of each patch without its mean, in bits for each of the `side² - 1` dimensions. */
  logLikelihood(patches: Float32Array, annealing?: Schedule): Promise<Float64Array>;
  /** The paper's estimate, which for a mixture is approximate MAP. `sigma` is up to 255. Each patch keeps its mean. */
  denoise(patches: Float32Array, sigma: number): Promise<Float32Array>;
  /** Patches whose means are zero. A mixture can draw them from one `component`, an index into `components()`. */
  sample(count: number, seed?: number, options?: { component?: number }): Promise<Float32Array>;
  /** At most `count` of the patterns that the prior is built from. Their scale is arbitrary. */
  filters(count: number): Promise<Float32Array>;
  /**
   * A grey picture made from every patch of an image, a share at a time: `values` is NaN where none has reached yet.
   * Any prior gives "denoised". A mixture also gives the likeliest "component", and the "surprise" in bits per pixel.
   */
  map(
    quantity: Quantity,
    image: Image,
    sigma?: number,
  ): AsyncIterable<{ values: Float32Array; fraction: number }>;
  /** Dead leaves mixes too many Gaussians to list. This is a mixture of some of its edges. */
  gallery(): Promise<Prior>;
  /** Ends the prior's own worker, if it has one. Calls under way reject, and the next call starts another. */
  close(): void;
}

/** For the priors that are mixtures of Gaussians; the others reject and say why. `sigma` is up to 10,000. */
export interface MixtureMethods {
  /** Heaviest first. */
  components(): Promise<Component[]>;
  /** One of `components()`, without the cost of the rest. */
  component(index: number): Promise<Component>;
  /** Each of `components()` at a glance, which is far quicker. */
  summaries(): Promise<Summary[]>;
  /** For each patch in turn, the probability that each of `components()` drew it. `sigma` is 0 by default. */
  responsibilities(patches: Float32Array, sigma?: number): Promise<Float32Array>;
  /** The estimate with the least expected squared error. Each patch keeps its mean. */
  posteriorMean(patches: Float32Array, sigma: number): Promise<Float32Array>;
  /** The gradient of the natural log of the density of noisy patches, with respect to their pixels. */
  score(patches: Float32Array, sigma: number): Promise<Float32Array>;
  /** One exact draw from the posterior of each patch, which keeps its mean. */
  samplePosterior(patches: Float32Array, sigma: number, seed?: number): Promise<Float32Array>;
  /**
   * Reverse diffusion of up to 4,096 patches with the exact score. It yields pure noise, and then the level after each
   * of `diffusionSteps` steps. The last has no noise left, and its patches are close to samples.
   */
  diffuse(count: number, seed?: number): AsyncIterable<DiffusionLevel>;
  /** How approximate MAP treats one patch. */
  explain(patch: Float32Array, sigma: number): Promise<Explanation>;
}

export const diffusionSteps = 50;

const names = priorKinds.flatMap((kind) => [`${kind}-8`, `${kind}-16`]);

const source: Rule = [
  (value) => value instanceof Uint8Array || names.includes(value as string),
  `the bytes of a model file, or a kind (${priorKinds.join(", ")}) followed by -8 or -16`,
];
const noiseLevel = between(0, 255);

/** Whether `loadPrior` knows this name. The one-file edition of the site leaves out the 16x16 priors. */
export const hasPrior = (name: string): boolean => names.includes(name) && hasModel(name);

/** Loads a bundled prior such as "gmm-8" or "ica-16", or the bytes of a model file. It runs in a worker. */
export async function loadPrior(name: string | Uint8Array, options: LoadOptions = {}): Promise<Prior> {
  check("The prior", name, source);
  const ownWorker = wantsOwnWorker(options);
  if (typeof name !== "string") return priorIn(await placeFile(new Uint8Array(name), ownWorker));
  return priorIn(await (ownWorker ? placeFile(await loadModel(name), true) : sharedModel(name)));
}

const placeFile = (file: Uint8Array, ownWorker: boolean) =>
  place((services) => services.openPrior(file), ownWorker);

/** A bundled model is parsed once, however many callers load it. */
const sharedModel = remember(async (name: string) => placeFile(await loadModel(name), false));

async function priorIn({ open, close }: Placed<Remote<Model>>): Promise<Prior> {
  const model = deferred(open);
  const [kind, side, exact] = await Promise.all([model.kind(), model.side(), model.isExact()]);
  const galleryOf = remember((opened: Remote<Model>) => opened.gallery(), new WeakMap());
  return {
    kind: kind as PriorKind,
    side,
    exact,
    ...mixtureMethods(model, side),

    async logLikelihood(patches, annealing = {}) {
      checkOptions(annealing, { steps: count, particles: count, seed: whole });
      const { steps, particles, seed } = annealing;
      return model.logLikelihood(copyOf("patches", patches), { steps, particles, seed });
    },

    async denoise(patches, sigma) {
      check("sigma", sigma, noiseLevel);
      return model.denoise(copyOf("patches", patches), sigma);
    },

    async sample(count, seed, options = {}) {
      check("count", count, whole);
      checkSeed(seed);
      checkOptions(options, { component: index });
      return model.sample(count, seed, options.component);
    },

    async filters(wanted) {
      check("count", wanted, count);
      return model.filters(wanted);
    },

    async *map(quantity, image, sigma = 0) {
      check("quantity", quantity, oneOf("denoised", "component", "surprise"));
      check("sigma", sigma, noiseLevel);
      const patchMap = await model.map(quantity, ...unpack(image, side), sigma);
      try {
        for (let fraction = 0; fraction < 1; ) {
          fraction = await patchMap.step();
          yield { values: await patchMap.result(), fraction };
        }
      } finally {
        // If its worker has ended, there is nothing left to free.
        patchMap.free().catch(() => {});
      }
    },

    gallery: () => priorIn({ open: async () => galleryOf(await open()), close }),
    close,
  };
}

function mixtureMethods(model: Remote<Model>, side: number): MixtureMethods {
  /** The arguments of a call on noisy patches, checked and copied. */
  const noisy = (patches: Float32Array, sigma: number) => {
    check("sigma", sigma, anyNoise);
    return [copyOf("patches", patches), sigma] as const;
  };
  return {
    async components() {
      const length = await model.componentCount();
      return Promise.all(Array.from({ length }, (_, rank) => model.component(rank)));
    },

    async component(rank) {
      check("component", rank, index);
      return model.component(rank);
    },

    summaries: () => model.summaries(),
    responsibilities: async (patches, sigma = 0) => model.responsibilities(...noisy(patches, sigma)),
    posteriorMean: async (patches, sigma) => model.posteriorMean(...noisy(patches, sigma)),
    score: async (patches, sigma) => model.score(...noisy(patches, sigma)),

    async samplePosterior(patches, sigma, seed) {
      checkSeed(seed);
      return model.samplePosterior(...noisy(patches, sigma), seed);
    },

    async *diffuse(count, seed) {
      check("count", count, wholeBetween(1, 4096));
      checkSeed(seed);
      const diffusion = await model.diffuse(count, seed);
      try {
        for (let steps = 0; steps <= diffusionSteps; steps++) yield await diffusion.step();
      } finally {
        diffusion.free().catch(() => {});
      }
    },

    async explain(patch, sigma) {
      const given = noisy(patch, sigma);
      if (patch.length !== side ** 2) {
        throw new RangeError(
          `One ${side}x${side} patch has ${side ** 2} values, but this has ${patch.length}.`,
        );
      }
      return model.explain(...given);
    },
  };
}
