// The shipped wasm scores what the native build does: tests/rust/denoise/photographs.rs has the same pins.

import assert from "node:assert/strict";
import { test } from "node:test";
import { denoise } from "patchprior";
import { addNoise, psnr } from "./images.mjs";
import { decode, read } from "./photos.mjs";

const colourSample = (file) => decode(read(`www/samples/${file}`), 3);

/** By the weights of Rec. 709, with which the clean samples were made grey. */
function grey({ data, width, height }) {
  const pixel = (_, at) => 0.2126 * data[3 * at] + 0.7152 * data[3 * at + 1] + 0.0722 * data[3 * at + 2];
  return { data: Float32Array.from({ length: width * height }, pixel), width, height, channels: 1 };
}

for (const { name, added, sigma, ...pinned } of JSON.parse(read("tests/fixtures/pins.json"))) {
  test(`${name} keeps its score at both qualities`, async () => {
    const truth = grey(await colourSample(`${name}.png`));
    for (const quality of ["fast", "best"]) {
      const result = added
        ? await denoise(addNoise(truth, added), { sigma, quality })
        : grey(await denoise(await colourSample(`${name}-noisy.jpg`), { quality }));
      const score = psnr({ data: result.data.map((value) => Math.min(1, Math.max(0, value))) }, truth);
      // The added noise is another draw than the native test's.
      assert.ok(Math.abs(score - pinned[quality]) < (added ? 0.12 : 0.05), `${score} at ${quality}`);
    }
  });
}
