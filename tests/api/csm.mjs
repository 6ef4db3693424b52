// A Component Scale Mixture worked out from its file: stimuli drawn from it, and what its posterior must satisfy.

import { normalFrom, random } from "./images.mjs";
import { modelFile } from "./model-file.mjs";
import { assertNear, deviation, dot, mean, range, sum } from "./numbers.mjs";

export const methods = ["gibbs", "hmc"];
export const sweeps = (chain, count) => Promise.all(range(count).map(() => chain.sweep()));

/** A vertical occluder over the middle 8 columns. */
export const bar = Uint8Array.from(range(576), (pixel) => Number(Math.abs((pixel % 24) - 11.5) < 4));

function randomness(seed) {
  const uniform = random(seed + 1);
  /** For a shape of 1 or 2, or below 1 by Jöhnk's method. */
  const gamma = (shape, scale) => {
    if (shape >= 1) return -scale * Math.log(shape === 1 ? uniform() : uniform() * uniform());
    const [first, second] = [uniform() ** (1 / shape), uniform() ** (1 / (1 - shape))];
    return first + second > 1 ? gamma(shape, scale) : (gamma(1, scale) * first) / (first + second);
  };
  return { normal: () => normalFrom(uniform), gamma };
}

export function referenceModel(name) {
  const { bytes, metadata, tensors, rowsOf } = modelFile(name);
  const noise = Number(metadata["noise-variance"]);
  const [filters, factors] = [rowsOf("filters"), rowsOf("components")];
  const [thinCount, rank] = tensors.thin?.shape ?? [0, 0];
  const [thin, [scales]] = tensors.thin ? [rowsOf("thin"), rowsOf("thin-scales")] : [[], []];

  function pictureOf(v) {
    const picture = new Array(576).fill(0);
    for (const [cell, filter] of filters.entries()) {
      for (let pixel = 0; pixel < 576; pixel++) picture[pixel] += v[cell] * filter[pixel];
    }
    return picture;
  }

  /** Hidden variables from the prior, and a stimulus that they cause. */
  function scene(seed) {
    const { normal, gamma } = randomness(seed);
    const g = [
      ...factors.map(() => (tensors.thin ? gamma(2, 0.125) : gamma(1, 0.1))),
      ...range(thinCount).map(() =>
        gamma(Number(metadata["thin-prior-shape"]), Number(metadata["thin-prior-scale"])),
      ),
    ];
    const z = gamma(2, 0.5);
    const v = new Array(256).fill(0);
    for (const [k, factor] of factors.entries()) {
      const white = range(256).map(normal);
      for (const row of range(256)) {
        v[row] +=
          Math.sqrt(g[k]) * dot(factor.slice((row * (row + 1)) / 2, ((row + 1) * (row + 2)) / 2), white);
      }
    }
    for (const [row, root] of thin.entries()) {
      const weight = Math.sqrt(g[factors.length + Math.floor(row / rank)]) * scales[row] * normal();
      for (let cell = 0; cell < 256; cell++) v[cell] += weight * root[cell];
    }
    const x = Float32Array.from(pictureOf(v), (pixel) => z * pixel + Math.sqrt(noise) * normal());
    return { g, z, v, x };
  }

  /** The mean square of what draws leave unexplained of their scenes' visible pixels, over the noise's variance. */
  function residualShare(draws, scenes) {
    const squares = draws.flatMap(({ v, z }, index) => {
      const { x, hidden } = scenes[index];
      return pictureOf(v).flatMap((pixel, at) => (hidden[at] ? [] : [(x[at] - z * pixel) ** 2]));
    });
    return mean(squares) / noise;
  }

  const logEnergyBehindBar = ({ v, z }) =>
    Math.log(z * z * sum(pictureOf(v).map((pixel, at) => bar[at] * pixel ** 2)));

  return { bytes, pictureOf, scene, residualShare, logEnergyBehindBar };
}

/** Asserts that the mean of `errors` is within that many standard errors of zero. */
export function assertUnbiased(errors, standardErrors, label) {
  assertNear(mean(errors), 0, (standardErrors * deviation(errors)) / Math.sqrt(errors.length), label);
}
