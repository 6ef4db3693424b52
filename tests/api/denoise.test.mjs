// `denoise` on the shipped wasm: what it gives, and that the way the work is shared out never shows.

import assert from "node:assert/strict";
import { test } from "node:test";
import { denoise } from "patchprior";
import { addNoise, largestDifference, noisyScene, psnr, random, scene } from "./images.mjs";
import { assertNear, mean } from "./numbers.mjs";
import { read } from "./photos.mjs";
import { runProgram } from "./program.mjs";

function assertSame(a, b, label) {
  const difference = largestDifference(a, b);
  assert.ok(difference <= 1e-5, `${label}: differs by ${difference}`);
}

for (const channels of [1, 3]) {
  for (const quality of ["fast", "best"]) {
    test(`${quality} cleans ${channels} channels, with sigma given or estimated`, async () => {
      const clean = scene(160, 128, channels);
      const noisy = addNoise(clean, 20);
      const before = noisy.data.slice();
      for (const sigma of [20, undefined]) {
        const result = await denoise(noisy, { sigma, quality });
        assert.deepEqual([result.width, result.height, result.channels], [160, 128, channels]);
        assert.ok(psnr(result, clean) > psnr(noisy, clean) + 10, `sigma ${sigma}: ${psnr(result, clean)} dB`);
      }
      assert.deepEqual(noisy.data, before);
    });

    test(`${quality} gives one picture of ${channels} channels for any tiling and any workers`, async () => {
      const noisy = noisyScene(261, 139, channels);
      const whole = await denoise(noisy, { quality, workers: 1, tileSide: 4096 });
      for (const sharing of [{}, { workers: 2, tileSide: 128 }, { workers: 3, tileSide: 75 }]) {
        assertSame(await denoise(noisy, { quality, ...sharing }), whole, JSON.stringify(sharing));
      }
    });
  }
}

test("small images of any shape keep their level, in any tiling", async () => {
  const next = random(7);
  const side = () => 1 + Math.floor(next() * 24);
  const shapes = [[1, 1], [1, 40], [40, 1], [2, 2], ...Array.from({ length: 10 }, () => [side(), side()])];
  for (const [index, [width, height]] of shapes.entries()) {
    const noisy = noisyScene(width, height, next() < 0.5 ? 1 : 3);
    const options = { sigma: index % 3 ? 20 : undefined, quality: index % 2 ? "best" : "fast" };
    const whole = await denoise(noisy, options);
    assertNear(mean(whole.data), mean(noisy.data), 0.03, `${width} x ${height}`);
    assertSame(await denoise(noisy, { ...options, workers: 2, tileSide: 11 }), whole, `${width} x ${height}`);
  }
});

test("the result tends to the input as sigma or strength tends to 0, even outside [0, 1]", async () => {
  const noisy = addNoise(scene(48, 40, 3), 90);
  for (const quality of ["fast", "best"]) {
    assertSame(await denoise(noisy, { quality, sigma: 0 }), noisy, "sigma 0");
    assertSame(await denoise(noisy, { quality, strength: 0 }), noisy, "strength 0");
    assert.ok(largestDifference(await denoise(noisy, { quality, sigma: 0.01 }), noisy) < 1e-3);
    assert.ok(largestDifference(await denoise(noisy, { quality, strength: 1e-4 }), noisy) < 1e-3);
  }
});

test("a picture's gain and offset do not change its result", async () => {
  const noisy = noisyScene(128, 96, 3);
  const expected = await denoise(noisy);
  for (const [gain, offset] of [
    [1 / 64, 0],
    [1 / 16, 0.5],
    [255, -100],
  ]) {
    const result = await denoise({ ...noisy, data: noisy.data.map((value) => gain * value + offset) });
    const restored = { data: result.data.map((value) => (value - offset) / gain) };
    assert.ok(psnr(restored, expected) > 55, `at a gain of ${gain}: ${psnr(restored, expected)} dB`);
  }
});

test("a clean half stays as it is beside a noisy half", async () => {
  const clean = scene(256, 128, 1);
  const { data } = addNoise(clean, 20);
  const mixed = { ...clean, data: data.map((value, at) => (at % 256 < 128 ? clean.data[at] : value)) };
  const columns = (image, from, to) => ({
    data: image.data.filter((_, at) => at % 256 >= from && at % 256 < to),
  });
  for (const quality of ["fast", "best"]) {
    const result = await denoise(mixed, { quality });
    const score = (from, to) => psnr(columns(result, from, to), columns(clean, from, to));
    const [left, right] = [score(0, 120), score(128, 256)];
    assert.ok(left > 50 && right > 32, `${quality}: ${left} and ${right} dB`);
  }
});

test("grain and colour strength each leave more of the noise", async () => {
  const noisy = noisyScene(64, 64, 3);
  const likeness = async (options) => psnr(await denoise(noisy, { sigma: 20, ...options }), noisy);
  const plain = await likeness({});
  assert.ok((await likeness({ grain: 0.8 })) > plain + 0.5);
  assert.ok((await likeness({ colourStrength: 0.1 })) > plain + 0.5);
});

test("stuck pixels go, unless impulses is false", async () => {
  const clean = scene(96, 96, 3);
  const next = random(1);
  const salted = { ...clean, data: clean.data.map((value) => (next() < 0.05 ? Math.round(next()) : value)) };
  assert.ok(psnr(await denoise(salted), clean) > 40);
  assert.ok(psnr(await denoise(salted, { impulses: false }), clean) < 20);
});

test("another model gives another clean picture", async () => {
  const model = read("www/models/gmm-8.safetensors");
  const noisy = noisyScene(64, 64, 1);
  const result = await denoise(noisy, { sigma: 20, model });
  assert.ok(psnr(result, scene(64, 64, 1)) > 30);
  assert.ok(largestDifference(result, await denoise(noisy, { sigma: 20 })) > 1e-3);
});

// tools/model-fixtures.mjs makes a file of each released version.
for (const version of [1, 2]) {
  test(`a photo prior of format version ${version} opens and denoises`, async () => {
    const model = read(`tests/fixtures/photo-version-${version}.safetensors`);
    assert.ok(model.includes(`"version":"${version}"`));
    const clean = scene(64, 64, 3);
    const noisy = noisyScene(64, 64, 3);
    const result = await denoise(noisy, { sigma: 20, model });
    assert.ok(psnr(result, clean) > psnr(noisy, clean) + 8);
    assert.ok(largestDifference(result, await denoise(noisy, { sigma: 20 })) > 1e-3);
  });
}

test("progress rises to exactly 1", async () => {
  const fractions = [];
  const onProgress = (done) => fractions.push(done);
  await denoise(noisyScene(200, 100, 1), { workers: 2, tileSide: 64, onProgress });
  assert.ok(fractions.length > 2);
  assert.ok(fractions.every((fraction, index) => fraction > (fractions[index - 1] ?? 0)));
  assert.equal(fractions.at(-1), 1);
});

test("calls that overlap share the pool and keep their own results", async () => {
  const images = [noisyScene(90, 70, 3), noisyScene(70, 90, 1), noisyScene(33, 20, 3)];
  const together = await Promise.all(images.map((image) => denoise(image, { workers: 2, tileSide: 48 })));
  for (const [index, image] of images.entries())
    assertSame(together[index], await denoise(image), `image ${index}`);
});

test("Node waits for the work, then exits with the pool idle", () => {
  const program = `
    import { denoise } from "patchprior";
    const image = { data: new Float32Array(4096).fill(0.5), width: 64, height: 64, channels: 1 };
    denoise(image, { workers: 2, tileSide: 32 }).then(({ data }) => console.log(data[0].toFixed(2)));`;
  assert.equal(runProgram(program), "0.50\n");
});
