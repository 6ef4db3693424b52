// A prior over pictures of two pixels. Pairs lie one after another, the left pixel first.

import type { Ellipse, PairFit, PairPosterior } from "#wasm/engine";
import { between, check, checkOptions, finite, type Rule, whole, wholeBetween } from "../checks.ts";
import type { Image } from "../denoise/image.ts";
import { anyNoise, copyOfPixels, unpack } from "../priors/checks.ts";
import { sharedServices } from "../workers/engines.ts";

const two = ([accepts, wanted]: Rule): Rule => [
  (value) => Array.isArray(value) && value.length === 2 && accepts(value[0]) && accepts(value[1]),
  `an array of two, each ${wanted}`,
];
const point = two(between(-1e4, 1e4));
const ellipseRules: Record<keyof Ellipse, Rule> = {
  weight: [(value) => Number.isFinite(value) && (value as number) > 0, "a number above 0"],
  centre: point,
  deviations: two(between(1e-6, 1e5)),
  angle: finite,
};

/**
 * Pairs of pixels that lie `apart` in one row, from `count` random places. The defaults are 1 and 3,000.
 * A colour image is turned grey first.
 */
export async function pixelPairs(
  image: Image,
  options: { apart?: number; count?: number; seed?: number } = {},
): Promise<Float32Array> {
  const pixels = unpack(image, 1);
  checkOptions(options, { apart: wholeBetween(1, 2 ** 30), count: wholeBetween(1, 1e6), seed: whole });
  const { apart = 1, count = 3000, seed } = options;
  if (apart >= image.width) {
    throw new RangeError(`An image of width ${image.width} has no two pixels that are ${apart} apart.`);
  }
  return sharedServices.pixelPairs(...pixels, apart, count, seed);
}

/** Fits `components` Gaussians by `steps` of EM; the defaults are 1 and 60. One seed always gives the same fit. */
export async function fitPairs(
  pairs: Float32Array,
  options: { components?: number; steps?: number; seed?: number } = {},
): Promise<PairFit> {
  checkOptions(options, { components: wholeBetween(1, 32), steps: wholeBetween(0, 1000), seed: whole });
  const { components = 1, steps = 60, seed } = options;
  return sharedServices.fitPairs(copyOfPairs(pairs), components, steps, seed);
}

/** Bayes' rule for one pair that was seen through white noise of `sigma`, on the 0-255 scale. */
export async function pairPosterior(
  prior: readonly Ellipse[],
  noisy: readonly [number, number],
  sigma: number,
): Promise<PairPosterior> {
  check("The noisy pair", noisy, point);
  check("sigma", sigma, anyNoise);
  return sharedServices.pairPosterior(copyOfPrior(prior), ...noisy, sigma);
}

/** The posterior mean of each noisy pair. */
export async function denoisePairs(
  prior: readonly Ellipse[],
  noisy: Float32Array,
  sigma: number,
): Promise<Float32Array> {
  check("sigma", sigma, anyNoise);
  return sharedServices.denoisePairs(copyOfPrior(prior), copyOfPairs(noisy), sigma);
}

function copyOfPairs(pairs: Float32Array): Float32Array {
  const copy = copyOfPixels("the pairs", pairs);
  if (copy.length > 0 && copy.length % 2 === 0) return copy;
  throw new RangeError(`${copy.length} values are not a whole number of pairs, 1 or more.`);
}

function copyOfPrior(prior: readonly Ellipse[]): Ellipse[] {
  check("The prior", prior, [(value) => Array.isArray(value) && value.length > 0, "an array of ellipses"]);
  return Array.from(prior, (ellipse, index) => {
    for (const [name, rule] of Object.entries(ellipseRules)) {
      check(`The ${name} of ellipse ${index}`, ellipse?.[name as keyof Ellipse], rule);
    }
    return structuredClone(ellipse);
  });
}
