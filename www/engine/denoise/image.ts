// `denoise`: pixels in, pixels out.

import type { Rect } from "#wasm/denoiser";
import { check, checkOptions, count, oneOf } from "../checks.ts";
import { outOfMemory } from "../workers/protocol.ts";
import { copyStrokes, type Options, optionRules } from "./options.ts";
import { lanes } from "./pool.ts";
import { denoiseSurface } from "./run.ts";

/** Floats that are nominally in [0, 1], row by row, with the channels interleaved. */
export interface Image {
  data: Float32Array;
  width: number;
  height: number;
  channels: 1 | 3;
}

/** Removes the noise from an image, which is left as it was. */
export async function denoise(image: Image, options: Options = {}): Promise<Image> {
  checkOptions(options, optionRules);
  checkImage(image);
  const repairs = copyStrokes(options.repairs);
  const { data, width, height, channels } = image;
  const result = allocate(data.length);
  const offset = (rect: Rect, row: number) => ((rect.y + row) * width + rect.x) * channels;

  async function read(rect: Rect): Promise<Float32Array> {
    const stride = rect.width * channels;
    const pixels = allocate(stride * rect.height);
    for (let row = 0; row < rect.height; row++) {
      pixels.set(data.subarray(offset(rect, row), offset(rect, row) + stride), row * stride);
    }
    return pixels;
  }

  async function write(rect: Rect, pixels: Float32Array): Promise<void> {
    const stride = rect.width * channels;
    for (let row = 0; row < rect.height; row++) {
      result.set(pixels.subarray(row * stride, (row + 1) * stride), offset(rect, row));
    }
  }

  const tileSide = options.tileSide ?? tileSideFor(width * height, lanes(options.workers).length);
  await denoiseSurface({ width, height, channels, read }, { ...options, repairs, tileSide }, { write });
  return { data: result, width, height, channels };
}

/**
 * Large tiles spend about a tenth less time on their margins. They are used where no worker will be left idle, and
 * only for an image of floats, beside which their memory is small.
 */
function tileSideFor(pixels: number, workers: number): number | undefined {
  const largeSide = 1024;
  const tilesForEach = pixels / largeSide ** 2 / workers;
  return workers === 1 || tilesForEach >= 4 ? largeSide : undefined;
}

/** A `hidden` pixel may hold anything. */
export function checkImage(image: Image, hidden?: Uint8Array): void {
  check("The image", image, [(value) => value instanceof Object, "{ data, width, height, channels }"]);
  const { data, width, height, channels } = image;
  check("The image's data", data, [(value) => value instanceof Float32Array, "a Float32Array"]);
  check("The image's width", width, count);
  check("The image's height", height, count);
  check("The image's channels", channels, oneOf(1, 3));
  const length = width * height * channels;
  if (data.length !== length) {
    throw new RangeError(
      `A ${width} x ${height} x ${channels} image has ${length} values, but data has ${data.length}.`,
    );
  }
  const index = firstNonFinite(image, hidden);
  if (index >= 0) {
    const pixel = Math.floor(index / channels);
    const place = `(${pixel % width}, ${Math.floor(pixel / width)})`;
    throw new RangeError(`The pixel at ${place} is ${data[index]}. Every value must be a finite number.`);
  }
}

/** A plain loop, because `findIndex` takes several times as long. */
function firstNonFinite({ data, channels }: Image, hidden?: Uint8Array): number {
  for (let index = 0; index < data.length; index++) {
    if (!Number.isFinite(data[index]) && !hidden?.[Math.floor(index / channels)]) return index;
  }
  return -1;
}

function allocate(length: number): Float32Array {
  try {
    return new Float32Array(length);
  } catch (cause) {
    throw new Error(outOfMemory, { cause });
  }
}
