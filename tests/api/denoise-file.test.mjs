// `denoiseFile` on the shipped wasm: that it is `denoise` between two codecs, and what it does with bad input.

import assert from "node:assert/strict";
import { test } from "node:test";
import { denoise, denoiseFile } from "patchprior";
import { largestDifference, noisyScene } from "./images.mjs";
import { decode, opened, read } from "./photos.mjs";
import { encodePng } from "./png.mjs";

const file = encodePng(noisyScene(150, 70, 3));

test("a file gets the pixels of denoise, rounded, and is left as it was", async () => {
  for (const noisy of [file, encodePng(noisyScene(1, 1, 1))]) {
    const before = Buffer.from(noisy);
    const expected = await denoise(await decode(noisy));
    const result = await decode(await denoiseFile(noisy, { workers: 2, tileSide: 64 }));
    assert.equal(result.format, "png");
    assert.ok(largestDifference(result, expected) < 0.51 / 255);
    assert.deepEqual(noisy, before);
  }
});

test("the format can be chosen", async () => {
  const { format, width, height } = await decode(await denoiseFile(file, { format: "jpeg" }));
  assert.deepEqual({ format, width, height }, { format: "jpeg", width: 150, height: 70 });
});

test("the file and the options may change as soon as the call returns, even if it has to wait", async () => {
  const small = encodePng(noisyScene(9, 9, 3));
  const expected = await denoiseFile(small);
  const calls = Array.from({ length: 5 }, () => {
    const bytes = Buffer.from(small);
    const options = { format: "png" };
    const call = denoiseFile(bytes, options);
    bytes.fill(0);
    options.format = "jpeg";
    return call;
  });
  for (const result of await Promise.all(calls)) assert.deepEqual(result, expected);
});

test("each kind of bad input has its own message, and the next photo works", async () => {
  const avif = read("tests/fixtures/quadrants.avif");
  for (const [bytes, options, expected] of [
    [new Uint8Array(), {}, { code: "empty" }],
    [Buffer.from("Not a photo at all."), {}, { code: "unrecognised" }],
    [file.subarray(0, 5000), {}, { code: "truncated" }],
    [avif, {}, { code: "needs-browser", message: /AVIF.*JPEG/ }],
    ["noisy.png", {}, /file must be a Uint8Array or a Blob, but it is "noisy.png"/],
    [file, { format: "gif" }, /format must be "jpeg" or "png" or "tiff"/],
    [file, { removelocation: true }, /no option "removelocation"/],
    [file, { jpegQuality: 0.9 }, /jpegQuality must be a whole number from 1 to 100/],
    [file, { strength: 9 }, /strength must be between 0 and 4/],
    [file, { signal: AbortSignal.abort() }, { name: "AbortError" }],
  ]) {
    await assert.rejects(denoiseFile(bytes, options), expected);
  }
  assert.equal((await decode(await denoiseFile(file))).width, 150);
});

test("a photo's worker ends with it, whether it succeeds, fails or is cancelled", async () => {
  await denoiseFile(file, { workers: 1 });
  const exits = [];
  process.on("worker", (worker) => exits.push(new Promise((resolve) => worker.on("exit", resolve))));
  const controller = new AbortController();
  const onProgress = () => controller.abort();
  const cancelled = { workers: 1, tileSide: 32, signal: controller.signal, onProgress };
  await denoiseFile(file, { workers: 1 });
  await assert.rejects(denoiseFile(file.subarray(0, 100)));
  await assert.rejects(denoiseFile(file, cancelled), { name: "AbortError" });
  assert.equal((await Promise.all(exits)).length, 3);
});

test("many files at once are opened three at a time, and a bad one stops no other", async () => {
  const small = encodePng(noisyScene(16, 16, 1));
  let [started, finished, most] = [0, 0, 0];
  await denoiseFile(small);
  process.on("worker", () => {
    most = Math.max(most, ++started - finished);
  });
  const files = [small, small.subarray(0, 60), small, small, small, small, small];
  const outcomes = await Promise.allSettled(
    files.map((bytes) => denoiseFile(bytes).finally(() => finished++)),
  );
  assert.deepEqual(
    outcomes.map(({ status }) => status === "fulfilled"),
    files.map((bytes) => bytes === small),
  );
  assert.equal(most, 3);
});

test("the noise in each sample photo is found, though one has a blown sky", async (context) => {
  for (const name of ["dandelion", "astronaut", "coffee"]) {
    const photo = await opened(context, read(`www/samples/${name}-noisy.jpg`));
    const { sigma } = await photo.estimate();
    assert.ok(sigma > 5 && sigma < 11, `${name}: ${sigma}`);
  }
});
