// The denoiser's wasm module with no workers around it, for the benchmarks that look inside a job.

import { readFileSync } from "node:fs";
import { Denoiser, initSync } from "#wasm/denoiser";
import { withoutRelaxedSimd } from "../build/wasm.mjs";

const readModel = (name) => readFileSync(`www/models/${name}.safetensors`);

/** A function that denoises an image with the shipped code, unoptimised by wasm-opt and with its names. */
export async function bareDenoiser() {
  initSync({ module: await withoutRelaxedSimd(readFileSync("build/generated/denoiser_bg.wasm")) });
  const denoiser = new Denoiser(readModel("photo"), readModel("noise"));
  for (const name of ["grey", "colour", "general"]) denoiser.addCorrection(readModel(`correction-${name}`));

  return (image, quality, sigma) => {
    const { width, height, channels } = image;
    const rows = ({ x, y, width: across, height: down }) =>
      Array.from({ length: down }, (_, row) => [((y + row) * width + x) * channels, row * across * channels]);
    const read = (rect) => {
      const [length, pixels] = [rect.width * channels, new Float32Array(rect.width * rect.height * channels)];
      for (const [from, to] of rows(rect)) pixels.set(image.data.subarray(from, from + length), to);
      return pixels;
    };
    const settings = { quality, strength: 1, colourStrength: 1, grain: 0 };
    const windows = denoiser.survey(width, height);
    const { model } = denoiser.estimate(windows, windows.map(read), channels, sigma);
    const data = new Float32Array(image.data.length);
    for (const tile of denoiser.tiles(width, height, settings, { x: 0, y: 0, width, height })) {
      const clean = denoiser.denoiseTile(read(tile.source), channels, tile, model, settings);
      const length = tile.target.width * channels;
      for (const [to, from] of rows(tile.target)) data.set(clean.subarray(from, from + length), to);
    }
    return { ...image, data };
  };
}
