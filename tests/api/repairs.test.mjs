// The options `repairs` and `sharpen`, on the shipped wasm.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Draft, denoise, denoiseFile, guessNotice, openPhoto } from "patchprior";
import { addNoise, greyImage, largestDifference, psnr, scene } from "./images.mjs";
import { area, opened } from "./photos.mjs";
import { encodePng, oriented, readPng } from "./png.mjs";

const dab = (x, y, width = 8) => ({ width, points: [[x, y]] });
const line = (from, to, width) => ({ width, points: [from, to] });

/** The image with white wherever `isDamaged(x, y)`. */
function damaged(image, isDamaged) {
  const { width, channels } = image;
  const isWhite = (pixel) => isDamaged(pixel % width, Math.floor(pixel / width));
  return { ...image, data: image.data.map((value, at) => (isWhite(Math.floor(at / channels)) ? 1 : value)) };
}

test("a scratch is removed before denoising, and the tiling makes no difference", async () => {
  const noisy = addNoise(scene(200, 120, 3), 8);
  const scratched = damaged(noisy, (x, y) => Math.abs(y - 10 - x / 2) < 2);
  const repairs = [line([-20, 0], [220, 120], 5)];
  const [result, unscratched] = await Promise.all([denoise(scratched, { repairs }), denoise(noisy)]);
  assert.ok(psnr(result, unscratched) > 42, `${psnr(result, unscratched)} dB`);
  assert.ok(largestDifference(await denoise(scratched, { repairs, tileSide: 70 }), result) < 1e-5);
});

test("strokes lie on the upright photo, and at strength 0 nothing else changes", async () => {
  const blotted = greyImage(60, 40, (x, y) => (Math.hypot(x - 11.5, y - 7.5) < 3 ? 1 : 0.4));
  // A dab where the blot is shown, in each orientation from 1 to 8.
  const dabs = [
    dab(12, 8),
    dab(48, 8),
    dab(48, 32),
    dab(12, 32),
    dab(8, 12),
    dab(32, 12),
    dab(32, 48),
    dab(8, 48),
  ];
  for (const [index, stroke] of dabs.entries()) {
    const result = readPng(
      await denoiseFile(oriented(blotted, index + 1), { repairs: [stroke], strength: 0 }),
    );
    assert.deepEqual([...new Set(result.bytes)], [102], `orientation ${index + 1}`);
  }
});

test("a new or undone stroke cleans only its surroundings again, and the file is as if from scratch", async (context) => {
  const file = encodePng(damaged(addNoise(scene(900, 96, 1), 10), (x, y) => Math.hypot(x - 60, y - 50) < 3));
  const [first, second] = [dab(60, 50), dab(850, 40)];
  const draft = new Draft(new Blob([file]));
  let photo = await openPhoto(draft);
  context.after(() => photo.close());

  async function expectOnlySurroundings(repairs) {
    const tiles = [];
    photo.addEventListener("change", ({ detail }) => tiles.push(detail));
    await photo.denoise({ repairs });
    assert.ok(area(tiles) > 0 && area(tiles) < 0.3 * 900 * 96, `${area(tiles)} pixels`);
    assert.deepEqual((await photo.save()).bytes, await denoiseFile(file, { repairs }));
  }

  await photo.denoise({ repairs: [second] });
  await expectOnlySurroundings([second, first]);
  await expectOnlySurroundings([first]);

  // This run is cancelled with one of its tiles written, and a draft carries on from there.
  const controller = new AbortController();
  photo.addEventListener("change", () => controller.abort());
  await assert.rejects(photo.denoise({ repairs: [], tileSide: 32, workers: 1, signal: controller.signal }));
  photo.close();
  photo = await openPhoto(draft);
  await expectOnlySurroundings([]);
});

test("a wide hole is called a guess, whether one stroke made it or several", async (context) => {
  const file = encodePng(scene(160, 60, 1));
  const photo = await opened(context, file);
  const bars = [20, 28, 36].map((y) => line([100, y], [140, y], 9));
  assert.deepEqual(await photo.guesses([dab(20, 30, 14), dab(60, 30, 22), bars[0]]), [false, true, false]);
  assert.equal((await photo.guesses(bars))[1], true);
  const notices = [];
  await denoiseFile(file, { repairs: bars, onNotice: (notice) => notices.push(notice) });
  assert.deepEqual(notices, [guessNotice]);
});

test("sharpening steepens a soft edge and overshoots neither side", async () => {
  const soft = greyImage(64, 32, (x) => 0.5 + 0.25 * Math.tanh((x - 31.5) / 1.5));
  const { data: sharp } = await denoise(soft, { sigma: 0, sharpen: 1 });
  assert.ok(sharp[32] - sharp[31] > 1.4 * (soft.data[32] - soft.data[31]));
  assert.ok(sharp.every((value) => Math.abs(value - 0.5) <= 0.25 + 1e-6));
});

test("bad strokes and amounts are refused with their cause", async () => {
  for (const [options, cause] of [
    [{ repairs: dab(1, 1) }, /repairs must be an array/],
    [{ repairs: [null] }, /repairs\[0\] must be/],
    [{ repairs: [dab(1, Number.NaN)] }, /repairs\[0\].points/],
    [{ repairs: [{ width: 3, points: [] }] }, /at least one point/],
    [{ repairs: [dab(1, 1, 0)] }, /width must be above 0/],
    [{ repairs: [dab(8, 8, 100)] }, /Every pixel is hidden/],
    [{ sharpen: 2 }, /sharpen must be between 0 and 1/],
  ]) {
    await assert.rejects(denoise(scene(16, 16, 1), options), cause);
  }
});
