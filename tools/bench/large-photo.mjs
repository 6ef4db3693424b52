// Photos of any size for the benchmarks, tiled from a noisy sample.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { initSync, Photo } from "#wasm/photo";
import { random } from "../../tests/api/images.mjs";
import { root } from "../shell.mjs";

/** The bytes of a JPEG, or of a PNG with alpha. */
export function largePhoto({ width, height, format }) {
  initSync({ module: readFileSync(join(root, "build/package/photo.wasm")) });
  const sample = Photo.open(readFileSync(join(root, "www/samples/coffee-noisy.jpg")));
  const tile = sample.info();
  const values = sample.read({ x: 0, y: 0, width: tile.width, height: tile.height });
  sample.free();

  // A blank photo is the one kind that can be given pixels, and any HEIF container will start one.
  const photo = Photo.blank(readFileSync(join(root, "tests/fixtures/quadrants.avif")), width, height);
  const next = random(1);
  const row = new Uint8ClampedArray(width * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = (y % tile.height) * tile.width + (x % tile.width);
      for (let channel = 0; channel < 3; channel++) {
        // Without fresh noise the tiles would repeat, and a PNG would be far smaller than a real one.
        row[4 * x + channel] = 255 * values[3 * pixel + channel] + 8 * (next() - 0.5);
      }
      row[4 * x + 3] = format === "png" ? Math.min(x, 255) : 255;
    }
    photo.fill({ x: 0, y, width, height: 1 }, new Uint8Array(row.buffer));
  }
  const { bytes } = photo.encode({ format });
  photo.free();
  return bytes;
}
