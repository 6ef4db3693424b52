// Each fault gives its own message, and the next image then works.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { denoise, openPhoto } from "patchprior";
import { largestDifference, noisyScene } from "./images.mjs";
import { read } from "./photos.mjs";
import { encodePng } from "./png.mjs";
import { runProgram } from "./program.mjs";

const image = noisyScene(96, 64, 1);
const expected = await denoise(image);

const workers = [];
process.on("worker", (worker) => workers.push(worker));

afterEach(async () => assert.equal(largestDifference(await denoise(image), expected), 0));

test("a bad option is named, with what it must be", async () => {
  for (const [options, message] of [
    [{ sigma: -1 }, /sigma must be between 0 and 255, but it is -1/],
    [{ sigma: 256 }, /sigma must be between 0 and 255/],
    [{ sigma: Number.NaN }, /sigma must be between 0 and 255, but it is NaN/],
    [{ sigma: "25" }, /sigma must be a number, but it is "25"/],
    [{ strength: Number.POSITIVE_INFINITY }, /strength must be between 0 and 4/],
    [{ colourStrength: -1 }, /colour strength must be between 0 and 4/],
    [{ grain: 2 }, /grain must be between 0 and 1/],
    [{ quality: "great" }, /quality must be "fast" or "best", but it is "great"/],
    [{ workers: 0 }, /workers must be a whole number/],
    [{ workers: 1.5 }, /workers must be a whole number/],
    [{ signal: {} }, /signal must be an AbortSignal/],
    [{ strenght: 2 }, /no option "strenght"/],
    [null, /options must be an object/],
  ]) {
    await assert.rejects(denoise(image, options), message);
  }
});

test("a bad image is refused with the cause", async () => {
  for (const [bad, message] of [
    [undefined, /The image must be/],
    [{ ...image, data: new Uint8Array(9) }, /data must be a Float32Array, but it is of type Uint8Array/],
    [{ ...image, width: 0 }, /width must be a whole number/],
    [{ ...image, channels: 4 }, /channels must be 1 or 3, but it is 4/],
    [{ ...image, channels: 3 }, /has 18432 values, but data has 6144/],
    [{ ...image, data: image.data.with(98, Number.NaN) }, /pixel at \(2, 1\) is NaN/],
    [{ ...image, data: image.data.with(0, Number.NEGATIVE_INFINITY) }, /pixel at \(0, 0\) is -Infinity/],
  ]) {
    await assert.rejects(denoise(bad), message);
  }
});

test("a detached array and an object with no prototype are named", async () => {
  const detached = (array) => structuredClone(array, { transfer: [array.buffer] }) && array;
  await assert.rejects(denoise({ ...image, data: detached(image.data.slice()) }), /data is a detached array/);
  await assert.rejects(denoise(image, { model: detached(new Uint8Array(9)) }), /model is a detached array/);
  await assert.rejects(openPhoto(detached(new Uint8Array(9))), /file is a detached array/);
  await assert.rejects(denoise(image, { sigma: Object.create(null) }), /it is an object with no prototype/);
});

test("a damaged model is refused", async () => {
  const model = read("www/models/photo.safetensors");
  for (const bad of [new Uint8Array(), model.subarray(0, model.length - 100)]) {
    await assert.rejects(denoise(image, { model: bad }), /model/);
  }
});

test("cancelling rejects with the signal's reason, and nothing more is reported", async () => {
  await assert.rejects(denoise(image, { signal: AbortSignal.abort() }), { name: "AbortError" });

  const controller = new AbortController();
  let reports = 0;
  const onProgress = () => {
    reports++;
    controller.abort(new Error("Enough."));
  };
  await assert.rejects(
    denoise(image, { workers: 1, tileSide: 16, signal: controller.signal, onProgress }),
    /Enough/,
  );
  await denoise(image);
  assert.equal(reports, 1);
});

test("an error in onProgress ends the run", async () => {
  const onProgress = () => assert.fail("Mine.");
  await assert.rejects(denoise(image, { tileSide: 32, onProgress }), /Mine/);
});

test("a worker that dies is reported, then replaced", async () => {
  const onProgress = () => workers[0].terminate();
  await assert.rejects(denoise(image, { workers: 2, tileSide: 4, onProgress }), /worker crashed.*Try again/);
  assert.equal(workers.length, 1);
  assert.ok(largestDifference(await denoise(image, { workers: 2, tileSide: 48 }), expected) <= 1e-5);
  assert.equal(workers.length, 2);
});

test("running out of memory says so, and a smaller image then works", () => {
  const program = `
    import { denoise } from "patchprior";
    const grey = (side) => ({ data: new Float32Array(side * side).fill(0.5), width: side, height: side, channels: 1 });
    await denoise(grey(5000), { sigma: 10, tileSide: 5000 }).catch((error) => console.log(error.message));
    console.log((await denoise(grey(32), { sigma: 10 })).data[0].toFixed(2));`;
  // 64 MiB for each worker, against a tile of 100 MB.
  assert.match(
    runProgram(program, "--wasm-max-mem-pages=1024"),
    /^There is not enough memory for this picture\..*\n0\.50\n$/,
  );
});

test("a call on a closed photo says that it is closed", async () => {
  const photo = await openPhoto(encodePng(image));
  await photo.denoise();
  photo.close();
  const view = { x: 0, y: 0, scale: 1, width: 1, height: 1 };
  const argumentsOf = { losses: ["png"], render: ["after", view] };
  for (const method of ["denoise", "estimate", "noiseMap", "save", "losses", "render"]) {
    const call = photo[method](...(argumentsOf[method] ?? []));
    await assert.rejects(call, { name: "AbortError", message: /has been closed/ }, method);
  }
});
