// The statistics of patches, and the prior over pairs, against answers that are known by other means.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addNoise, denoisePairs, fitPairs, pairPosterior, pixelPairs, statisticsOf } from "patchprior";
import { greyImage } from "./images.mjs";
import { assertNear } from "./numbers.mjs";

const normals = (count, seed) => addNoise(new Float32Array(count), 255, seed);

test("white noise is uncorrelated, flat, Gaussian and independent", async () => {
  const data = await addNoise(new Float32Array(400 * 400).fill(0.5), 25.5, 1);
  const found = await statisticsOf({ data, width: 400, height: 400, channels: 1 }, { side: 4, seed: 1 });
  // Taking the mean from 16 pixels takes a sixteenth of their variance, and correlates them by -1/15.
  assertNear(found.contrast, 0.1 * Math.sqrt(15 / 16), 0.001);
  assertNear(found.neighbours.correlation, -1 / 15, 0.01);
  assert.deepEqual([...found.spectrum.frequencies], [0.125, 0.25, 0.375]);
  for (const power of found.spectrum.power) assertNear(power, 0.01, 0.0003);
  assertNear(found.tails.kurtosis, 3, 0.06);
  // The middle bin is ±0.2 deviations, which hold 15.85% of a Gaussian.
  assertNear(found.tails.shares[20], 0.1585, 0.004);
  assertNear(found.bowTie.widening, 1, 0.02);
  for (const spread of found.bowTie.spreads) assertNear(spread, 1, 0.1);
  const { rows, shades } = found.bowTie;
  for (const [row, value] of rows.entries())
    assertNear(shades[10 * rows.length + row], Math.exp(-0.5 * value ** 2), 0.06);
});

test("a mixture of two scales has the tails and the bow tie that algebra gives", async () => {
  // One patch in ten has 91 times the variance of the others, so the variances are 0.1 and 9.1 of the whole.
  const patches = (await normals(16 * 100_000, 2)).map(
    (value, at) => value * (at % 160 < 16 ? 91 ** 0.5 : 1),
  );
  const { contrast, tails, bowTie } = await statisticsOf(patches, { side: 4, contrast: 0.25 });
  assertNear(contrast, 0.25, 1e-6);
  assertNear(tails.deviation, 0.25 * Math.sqrt(16 / 15), 0.005);
  assertNear(tails.kurtosis, 3 * (0.9 * 0.1 ** 2 + 0.1 * 9.1 ** 2), 1.2);
  assertNear(tails.outliers, 0.1 * 0.1848, 0.0015);
  // The normal distribution's shares of each scale that lie beyond 1, and within 0.25.
  const spread = (faint, strong) => Math.sqrt((0.09 * faint + 0.91 * strong) / (0.9 * faint + 0.1 * strong));
  assertNear(bowTie.widening, spread(0.00157, 0.7403) / spread(0.5708, 0.066), 0.25);
});

test("stripes have one frequency and one direction, a spot has no direction, and flat patches give zeros", async () => {
  const ofPatch = (pixel) => statisticsOf(greyImage(8, 8, pixel).data);
  const stripes = await ofPatch((x) => 0.5 + 0.1 * Math.cos((Math.PI * (x + 0.5)) / 8));
  assertNear(stripes.tails.responses[0], 0.1 * Math.sqrt(32), 1e-6);
  assertNear(stripes.bowTie.responses[0], 0, 1e-6);
  assertNear(stripes.neighbours.right[0], 0.1 * Math.cos((1.5 * Math.PI) / 8), 1e-6);
  // The first ring holds three cosines.
  for (const [ring, power] of stripes.spectrum.power.entries())
    assertNear(power, ring === 0 ? 0.32 / 3 : 0, 1e-6);

  const coherence = async (pixel) => (await ofPatch(pixel)).edges.coherence;
  assertNear(await coherence((x, y) => 0.03 * x + 0.07 * y), 1, 1e-5);
  assertNear(await coherence((x, y) => 0.1 * Math.hypot(x - 3.5, y - 3.5)), 0, 1e-5);
  // Gradients of 2 across and 1 down, which are uncorrelated, have eigenvalues of 4 and 1.
  assertNear(await coherence((x, y) => 0.02 * (x - 3.5) ** 2 + 0.01 * (y - 3.5) ** 2), 3 / 5, 1e-5);

  const flat = greyImage(9, 9, () => 0.3);
  const { contrast, neighbours, tails, bowTie, edges } = await statisticsOf(flat, { contrast: 1 });
  const ratios = [neighbours.correlation, tails.kurtosis, bowTie.widening, edges.coherence];
  assert.deepEqual([contrast, ...ratios], [0, 0, 0, 0, 0]);
});

const truth = [
  { weight: 0.75, centre: [0.3, 0.3], deviations: [0.1, 0.02], angle: Math.PI / 4 },
  { weight: 0.25, centre: [0.7, 0.5], deviations: [0.08, 0.05], angle: -0.3 },
];

function density(ellipses, x, y) {
  const terms = ellipses.map(({ weight, centre, deviations: [long, short], angle }) => {
    const [across, up, cosine, sine] = [x - centre[0], y - centre[1], Math.cos(angle), Math.sin(angle)];
    const distance = Math.hypot((across * cosine + up * sine) / long, (up * cosine - across * sine) / short);
    return (weight * Math.exp(-0.5 * distance ** 2)) / (2 * Math.PI * long * short);
  });
  return terms.reduce((sum, term) => sum + term);
}

test("EM never loses likelihood, and finds the mixture that drew the pairs", async () => {
  const pairs = await normals(2 * 8000, 3);
  for (let at = 0; at < pairs.length; at += 2) {
    const { centre, deviations, angle } = truth[at % 8 === 0 ? 1 : 0];
    const [along, across] = deviations.map((deviation, axis) => deviation * pairs[at + axis]);
    pairs[at] = centre[0] + along * Math.cos(angle) - across * Math.sin(angle);
    pairs[at + 1] = centre[1] + along * Math.sin(angle) + across * Math.cos(angle);
  }
  const { ellipses, owners, bits } = await fitPairs(pairs, { components: 2, steps: 40, seed: 1 });
  assert.ok(bits.length === 41 && bits.every((value, step) => step === 0 || value > bits[step - 1] - 1e-12));
  const numbersOf = ({ weight, centre, deviations, angle }) => [weight, ...centre, ...deviations, angle / 10];
  for (const [index, owner] of [owners[1], owners[0]].entries()) {
    const expected = numbersOf(truth[index]);
    for (const [at, value] of numbersOf(ellipses[owner]).entries()) assertNear(value, expected[at], 0.008);
  }
  let sum = 0;
  for (let at = 0; at < pairs.length; at += 2) sum += Math.log2(density(ellipses, pairs[at], pairs[at + 1]));
  assertNear(bits[40], sum / pairs.length, 1e-9);

  const same = await fitPairs(new Float32Array(20).fill(0.5), { components: 3 });
  for (const { deviations } of same.ellipses) assertNear(deviations[1], 1 / 255, 1e-12);
});

test("the posterior is the prior times the likelihood, summed on a grid", async () => {
  const noisy = [0.5625, 0.40625];
  const sigma = 20;
  const step = 0.004;
  const likelihood = [{ weight: 1, centre: noisy, deviations: [sigma / 255, sigma / 255], angle: 0 }];
  const product = (x, y) => density(truth, x, y) * density(likelihood, x, y);
  let [total, left, right] = [0, 0, 0];
  for (let x = 0; x < 1.1; x += step) {
    for (let y = 0; y < 1; y += step) {
      const mass = product(x, y) * step ** 2;
      [total, left, right] = [total + mass, left + mass * x, right + mass * y];
    }
  }
  const { ellipses, estimate } = await pairPosterior(truth, noisy, sigma);
  assertNear(estimate[0], left / total, 1e-6);
  assertNear(estimate[1], right / total, 1e-6);
  for (const x of [0.45, 0.5, 0.6]) assertNear(density(ellipses, x, 0.45), product(x, 0.45) / total, 1e-4);
  assert.deepEqual(await denoisePairs(truth, Float32Array.from(noisy), sigma), Float32Array.from(estimate));
  assertNear((await pairPosterior(truth, noisy, 0)).estimate[0], noisy[0], 1e-12);
});

test("pairs come from one row, and bad arguments are refused in words", async () => {
  const ramp = greyImage(5, 3, (x, y) => x + 10 * y);
  const pairs = await pixelPairs(ramp, { apart: 3, count: 100, seed: 1 });
  const found = new Set(Array.from({ length: 100 }, (_, at) => `${pairs[2 * at]}-${pairs[2 * at + 1]}`));
  assert.deepEqual([...found].sort(), ["0-3", "1-4", "10-13", "11-14", "20-23", "21-24"]);

  await assert.rejects(pixelPairs(ramp, { apart: 5 }), /no two pixels that are 5 apart/);
  await assert.rejects(statisticsOf(ramp), /too small for a 8 x 8 patch/);
  await assert.rejects(statisticsOf(new Float32Array()), /no patches/);
  await assert.rejects(statisticsOf(new Float32Array(65)), /not a whole number of 8x8 patches/);
  await assert.rejects(statisticsOf(new Float32Array(64).fill(Number.NaN)), /finite/);
  await assert.rejects(fitPairs(new Float32Array(3)), /whole number of pairs/);
  await assert.rejects(pairPosterior([{ ...truth[0], weight: 0 }], [0, 0], 5), /weight of ellipse 0/);
  await assert.rejects(pairPosterior([], [0, 0], 5), /array of ellipses/);
});
