// loadPrior on the shipped wasm, against answers that are worked out here.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { loadPrior, priorKinds } from "patchprior";
import { addNoise } from "./images.mjs";
import { modelFile } from "./model-file.mjs";
import { assertNear, dot, mean, range, sum } from "./numbers.mjs";
import { read } from "./photos.mjs";

const squaredError = (a, b) => mean(a.map((value, index) => (value - b[index]) ** 2));
const brief = { steps: 100, particles: 2, seed: 1 };

const normals = (length) => addNoise({ data: new Float32Array(length) }, 255).data;

/** A soft diagonal edge with faint grain, as a photo might hold. */
function edge(side) {
  return normals(side * side).map(
    (grain, i) => 0.5 + 0.15 * Math.tanh((i % side) - 0.4 * (i / side) - 0.3 * side) + 0.004 * grain,
  );
}

const nats = async (prior, patches) =>
  (await prior.logLikelihood(patches)).map((bits) => bits * Math.LN2 * (prior.side ** 2 - 1));

for (const [kind, side] of priorKinds.flatMap((kind) => [8, 16].map((side) => [kind, side]))) {
  describe(`${kind}-${side}`, () => {
    const loaded = loadPrior(`${kind}-${side}`);
    const [area, dimension] = [side * side, side * side - 1];
    const exact = !["sparse-coding", "karklin-lewicki"].includes(kind);

    test("draws zero-mean patches, the same for one seed", async () => {
      const prior = await loaded;
      assert.deepEqual([prior.kind, prior.side, prior.exact], [kind, side, exact]);
      const patches = await prior.sample(2, 7);
      assert.equal(patches.length, 2 * area);
      assertNear(mean(patches.subarray(area)), 0, 1e-5);
      assert.deepEqual(await prior.sample(2, 7), patches);
      assert.notDeepEqual(await prior.sample(2, 2 ** 32 + 7), patches);
    });

    test("ignores the mean, and prefers an edge to its shuffled pixels unless it is white", async () => {
      const patch = edge(side);
      const shuffled = patch.map((_, index) => patch[(index * 37) % area]);
      const score = async (patch) => (await (await loaded).logLikelihood(patch, brief))[0];
      const bits = await score(patch);
      assertNear(await score(patch.map((pixel) => pixel - 0.3)), bits, exact ? 1e-3 : 0.2);
      if (kind === "white") assertNear(await score(shuffled), bits, 0.3);
      else assert.ok(bits > (await score(shuffled)) + 1);
    });

    test("brings a noisy edge closer, keeps its mean, and does nothing without noise", async () => {
      const [prior, clean] = [await loaded, edge(side)];
      const noise = normals(2 * area).subarray(area);
      const noisy = clean.map((pixel, index) => pixel + (25 / 255) * noise[index]);
      const denoised = await prior.denoise(noisy, 25);
      assert.ok(squaredError(denoised, clean) < (kind === "white" ? 1 : 0.5) * squaredError(noisy, clean));
      assertNear(mean(denoised), mean(noisy), 1e-5);
      assertNear(squaredError(await prior.denoise(noisy, 0), noisy), 0, 1e-10);
    });

    test("gives nothing for no patches", async () => {
      const [prior, none] = [await loaded, new Float32Array()];
      assert.deepEqual(await prior.logLikelihood(none), new Float64Array());
      assert.deepEqual([await prior.denoise(none, 25), await prior.sample(0)], [none, none]);
    });

    if (!exact) return;
    // Integrating by parts, the mean of x · ∇ log p(x) over samples of any density is minus the dimension.
    test("samples follow the density", async () => {
      const prior = await loaded;
      const count = 6400 / area;
      const patches = await prior.sample(count, 1);
      const scaled = (scale) => patches.map((pixel) => scale * pixel);
      const [up, down] = await Promise.all([1.01, 0.99].map((scale) => nats(prior, scaled(scale))));
      const slope = mean(up.map((value, index) => (value - down[index]) / 0.02));
      assertNear(slope, -dimension, 4 * Math.sqrt((2 * dimension) / count));
    });
  });
}

/** The orthonormal DCT-II without its constant, from low frequencies to high, as the model files use it. */
function cosineBasis(side) {
  const cosine = (k, x) => Math.sqrt((k ? 2 : 1) / side) * Math.cos((Math.PI * k * (x + 0.5)) / side);
  const split = (index) => [Math.floor(index / side), index % side];
  const pixels = range(side * side).map(split);
  const frequencies = pixels.slice(1).sort(([a, b], [c, d]) => a * a + b * b - c * c - d * d);
  return frequencies.map(([down, across]) => pixels.map(([y, x]) => cosine(down, y) * cosine(across, x)));
}

test("gmm-8 gives the likelihood that its file's weights and Cholesky factors define", async () => {
  const { bytes, rowsOf } = modelFile("gmm-8");
  const [weights, factors] = ["weights", "factors"].map((name) => rowsOf(name).flat());
  const patch = edge(8);
  const x = cosineBasis(8).map((wave) => dot(wave, patch));
  const joint = weights.map((weight, k) => {
    const white = [];
    let log = Math.log(weight);
    for (let i = 0; i < 63; i++) {
      const start = 2016 * k + (i * (i + 1)) / 2;
      const row = factors.slice(start, start + i + 1);
      white.push((x[i] - dot(white, row)) / row[i]);
      log -= white[i] ** 2 / 2 + Math.log(row[i] * Math.sqrt(2 * Math.PI));
    }
    return Math.exp(log);
  });
  assertNear((await nats(await loadPrior(bytes), patch))[0], Math.log(sum(joint)), 0.01);
});

test("a Gaussian's estimate is the peak of its posterior", async () => {
  // There, (estimate - noisy) / σ² is the gradient of log p, which central differences give exactly.
  const [prior, noisy] = [await loadPrior("pca-gaussian-8"), edge(8)];
  const estimate = await prior.denoise(noisy, 25.5);
  const moved = (pixel, step) => estimate.map((value, index) => value + (index === pixel ? step : 0));
  for (const pixel of [0, 19, 36, 63]) {
    const [up, down] = await nats(prior, Float32Array.of(...moved(pixel, 0.01), ...moved(pixel, -0.01)));
    assertNear((up - down) / 0.02, (estimate[pixel] - noisy[pixel]) / 0.1 ** 2, 0.02);
  }
});

test("an array may be reused as soon as the call returns, and is left as it was", async () => {
  const [prior, patch] = [await loadPrior("gmm-8"), edge(8)];
  const expected = await prior.denoise(patch, 10);
  assert.deepEqual(patch, edge(8));
  const pending = prior.denoise(patch, 10);
  patch.fill(0);
  assert.deepEqual(await pending, expected);
  assert.notDeepEqual(await prior.sample(1), await prior.sample(1));
});

test("bad input is named, and the prior still works", async () => {
  const [prior, patch] = [await loadPrior("gmm-8"), edge(8)];
  const refusals = [
    [() => loadPrior("gmm"), /followed by -8 or -16, but it is "gmm"/],
    [() => loadPrior("csm"), /karklin-lewicki.*but it is "csm"/],
    [() => loadPrior(new Uint8Array()), /damaged or is not a model/],
    [() => loadPrior(read("www/models/gmm-8.safetensors").subarray(0, 5000)), /damaged/],
    [() => prior.logLikelihood([...patch]), /patches must be a Float32Array/],
    [() => prior.logLikelihood(patch.subarray(1)), /63 values are not a whole number of 8x8 patches/],
    [() => prior.logLikelihood(patch, { step: 5 }), /no option "step"/],
    [() => prior.denoise(patch.with(5, Number.NaN), 25), /Value 5 of the patches is NaN/],
    [() => prior.denoise(patch), /sigma must be a number from 0 to 255, but it is undefined/],
    [() => prior.denoise(patch, -1), /sigma must be/],
    [() => prior.sample(1.5), /count must be a whole number/],
    [() => prior.sample(2 ** 40), /at most 1048576 patches/],
    [() => prior.sample(1, -1), /seed must be a whole number/],
  ];
  for (const [call, message] of refusals) await assert.rejects(call, message);
  assert.equal((await prior.sample(1)).length, 64);
});
