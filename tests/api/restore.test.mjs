// `restore` and `addBlur`, on the shipped wasm.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addBlur, restore } from "patchprior";
import { addNoise, largestDifference, psnr, random, scene } from "./images.mjs";
import { assertNear, mean, sum, variance } from "./numbers.mjs";

function scattered({ width, height }, share) {
  const next = random(4);
  return Uint8Array.from({ length: width * height }, () => next() < share);
}

/** A streak that lies to the right of the centre, and bends down. */
const blur = { data: new Float32Array(9 * 5), width: 9, height: 5 };
for (const at of [22, 23, 24, 25, 26, 35, 44, 43]) blur.data[at] = 1 / 8;

test("hidden pixels come back, whatever they held, and seen ones keep every bit", async () => {
  for (const channels of [1, 3]) {
    const truth = scene(56, 48, channels);
    const hidden = scattered(truth, 0.7);
    const isHidden = (index) => hidden[Math.floor(index / channels)];
    const data = truth.data.map((value, index) => (isHidden(index) ? Number.NaN : value));
    const result = await restore({ ...truth, data }, { hidden, sigma: 0 });
    assert.ok(psnr(result, truth) > 33, `${psnr(result, truth)} dB`);
    assert.ok(result.data.every((value, index) => isHidden(index) || value === truth.data[index]));
    assert.equal(hidden.length, 56 * 48);
  }
});

test("a blur is a convolution, and is undone with the noise left to be estimated", async () => {
  const truth = scene(72, 64, 1);
  const blurred = await addBlur(truth, blur);
  const at = 30 * 72 + 14;
  const terms = [...blur.data].map(
    (weight, tap) => weight * truth.data[at - (Math.floor(tap / 9) - 2) * 72 - ((tap % 9) - 4)],
  );
  assertNear(blurred.data[at], sum(terms), 1e-6);
  const result = await restore(addNoise(blurred, 2), { blur });
  assert.ok(psnr(result, truth) > psnr(blurred, truth) + 10, `${psnr(result, truth)} dB`);
});

test("white noise fills in the mean, and its samples have the variance of what was seen", async () => {
  const truth = scene(80, 80, 1);
  const hidden = scattered(truth, 0.5);
  const seen = [...truth.data].filter((_, pixel) => !hidden[pixel]);
  const fill = async (seed) => {
    const { data } = await restore(truth, { hidden, sigma: 0, prior: "white", seed });
    return [...data].filter((_, pixel) => hidden[pixel]);
  };
  const estimate = await fill(undefined);
  assertNear(mean(estimate), mean(seen), 1e-4);
  assertNear(variance(estimate), 0, 1e-8);
  assertNear(variance(await fill(1)) / variance(seen), 1, 0.1);
});

test("each pass is reported, the last is the result, and a signal cancels", async () => {
  const truth = scene(40, 40, 1);
  const options = { hidden: scattered(truth, 0.5), sigma: 0, quality: "fast" };
  const [fractions, passes] = [[], []];
  const result = await restore(truth, {
    ...options,
    onProgress: (fraction) => fractions.push(fraction),
    onPass: (image) => passes.push(image),
  });
  assert.ok(fractions.length > 10 && fractions.every((fraction, at) => fraction > (fractions[at - 1] ?? 0)));
  assert.equal(fractions.at(-1), 1);
  assert.equal(largestDifference(passes.at(-1), result), 0);
  assert.ok(psnr(result, truth) > psnr(passes[0], truth));

  for (const image of [truth, scene(700, 600, 1)]) {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("Enough"));
    const job = { ...options, hidden: scattered(image, 0.01), signal: controller.signal, onProgress };
    await assert.rejects(restore(image, job), /Enough/);
  }
  const controller = new AbortController();
  const onPass = () => new Promise(() => controller.abort(new Error("While it waits")));
  await assert.rejects(restore(truth, { ...options, signal: controller.signal, onPass }), /While it waits/);
  assert.equal(largestDifference(await restore(truth, options), result), 0);
});

test("what cannot be restored is refused with its cause", async () => {
  const image = scene(16, 16, 1);
  const kernel = (values, width, height) => ({ blur: { data: Float32Array.from(values), width, height } });
  for (const [options, cause] of [
    [{ hidden: new Uint8Array(256).fill(1) }, /Every pixel is hidden/],
    [{ hidden: new Uint8Array(255) }, /one for each pixel/],
    [{ hidden: [0, 1] }, /Uint8Array/],
    [kernel([], 0, 0), /empty/],
    [kernel([0.5, 0.5], 2, 1), /odd/],
    [kernel([0.5, 0.5], 3, 1), /2 values/],
    [kernel([1, 1, 1], 3, 1), /sums to 3/],
    [kernel([1], -1, 1), /width/],
    [{ sigma: -1 }, /sigma/],
    [{ mask: new Uint8Array(256) }, /no option "mask"/],
  ]) {
    await assert.rejects(restore(image, options), cause);
  }
  const large = { data: new Float32Array(2049 * 2048), width: 2049, height: 2048, channels: 1 };
  await assert.rejects(restore(large, { blur }), /2048x2048/);
  const long = { ...large, width: 2 ** 20, height: 1, data: large.data.subarray(0, 2 ** 20) };
  await assert.rejects(restore(long, { blur }), /border/);
});
