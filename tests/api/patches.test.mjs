// Patches from an image, noise, and steps of EM, on the shipped wasm.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addNoise,
  cutPatches,
  fallenLeaves,
  loadPrior,
  psnr,
  removeMeans,
  sortByContrast,
  statisticsOf,
  trainMixture,
} from "patchprior";
import { greyImage } from "./images.mjs";
import { assertNear } from "./numbers.mjs";

const ramp = greyImage(4, 3, (x, y) => x + 4 * y);
const corners = (patches) => [...patches.filter((_, index) => index % 4 === 0)];

test("patches are cut in order, or drawn without repeats", async () => {
  assert.deepEqual(corners(await cutPatches(ramp, 2)), [0, 1, 2, 4, 5, 6]);
  assert.deepEqual([...(await cutPatches(ramp, 2, { stride: 2 }))], [0, 1, 4, 5, 2, 3, 6, 7]);
  const drawn = await cutPatches(ramp, 2, { count: 99, seed: 1 });
  assert.deepEqual(corners(drawn).toSorted(), [0, 1, 2, 4, 5, 6]);
  assert.deepEqual(await cutPatches(ramp, 2, { count: 2, seed: 1 }), drawn.subarray(0, 8));
  const green = { data: Float32Array.of(0, 1, 0), width: 1, height: 1, channels: 3 };
  assert.deepEqual(await cutPatches(green, 1), Float32Array.of(0.587));
  await assert.rejects(cutPatches(ramp, 4), /too small for a 4 x 4 patch/);
});

test("means, contrast, noise and PSNR", async () => {
  const patches = Float32Array.of(0, 0, 4, 4, 9, 9, 9, 9);
  assert.deepEqual([...(await removeMeans(patches, 2))], [-2, -2, 2, 2, 0, 0, 0, 0]);
  assert.deepEqual(corners(await sortByContrast(patches, 2)), [9, 0]);
  const flat = new Float32Array(100_000);
  assert.ok(Math.abs((await psnr(flat, await addNoise(flat, 25.5, 1))) - 20) < 0.06);
  await assert.rejects(psnr(flat, patches), /100000 and 8/);
  await assert.rejects(removeMeans(patches, 3), /whole number of 3x3/);
});

test("EM finds two kinds of noise, repeats its steps, and saves a prior", async () => {
  const noise = await addNoise(new Float32Array(40_000), 51, 1);
  const image = greyImage(100, 400, (x, y) => noise[100 * y + x] / (y < 100 ? 10 : 1));
  const training = await trainMixture(image, { components: 2, side: 3, seed: 7 });
  const steps = await Promise.all(Array.from({ length: 25 }, () => training.step()));
  assert.ok(steps[24].steps === 25 && steps[24].bits > training.gaussianBits + 0.4);
  const curve = steps.map(({ bits }) => bits);
  assert.deepEqual((await training.snapshot()).bits.slice(1), curve);

  const [loud, quiet] = await (await loadPrior(await training.save())).components();
  assertNear(quiet.weight, 0.25, 0.02);
  assertNear(Math.sqrt(loud.variances[4]), 0.2, 0.01);
  assertNear(Math.sqrt(quiet.variances[4]), 0.02, 0.002);
  await training.restart();
  assert.deepEqual(await training.step(), steps[0]);
  await assert.rejects(trainMixture(ramp, { components: 0 }), /from 1 to 200/);
});

test("leaves add to those that have fallen, and end with a photo's heavy tails", async () => {
  const [bare, few, more] = await Promise.all([0, 10, 11].map((count) => fallenLeaves(count, { seed: 1 })));
  const changed = (before, after) => after.data.filter((pixel, at) => pixel !== before.data[at]).length;
  assert.ok(bare.data.every((pixel) => pixel === 0.5));
  assert.ok(changed(few, more) > 0 && changed(few, more) < changed(bare, more) / 2);
  const heap = await fallenLeaves(1300, { seed: 1 });
  assert.ok(changed(bare, heap) > 0.98 * 512 ** 2 && heap.data.every((pixel) => pixel >= 0 && pixel <= 1));
  const { tails, bowTie } = await statisticsOf(heap, { seed: 1 });
  assert.ok(tails.kurtosis > 7 && bowTie.widening > 3, `${tails.kurtosis}, ${bowTie.widening}`);
  await assert.rejects(fallenLeaves(10, { width: 5000 }), /width must be a whole number from 16 to 2048/);
});
