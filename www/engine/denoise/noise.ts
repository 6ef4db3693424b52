// The noise of a surface: its estimate, and its level place by place.

import type { Noise, Rect } from "#wasm/denoiser";
import { moved } from "../workers/connection.ts";
import { type Options, settingsOf } from "./options.ts";
import { lanes } from "./pool.ts";
import { area } from "./region.ts";
import { boundsOf, type Surface, shareTiles } from "./surface.ts";

/** The side of a macroblock of the noise field, in pixels. A noise map calls it a cell. */
const cellSide = 16;
/** A larger plain area would cost more and say nothing new. */
const longestMeasuredSide = 512;

/** The noise's level in square cells, row by row. */
export interface NoiseMap {
  levels: Float32Array;
  columns: number;
  rows: number;
  cellSide: number;
  /** The first cell's corner, which lies outside the photo where that cell is cut short. */
  x: number;
  y: number;
}

/** `onlyBlocks` says that the noise would be slight but for a JPEG's compression. */
export type FoundNoise = Noise & { onlyBlocks: boolean };

/** With `measure`, the noise of the surface is the floor of that plain area, or of the whole. */
export async function estimateNoise(
  surface: Surface,
  { sigma, model }: Options,
  measure?: Rect | "whole",
): Promise<FoundNoise> {
  const denoiser = await lanes(1)[0].denoiser(model);
  const rects = await denoiser.survey(surface.width, surface.height);
  const windows = (await Promise.all(rects.map((rect) => surface.read(rect)))).map(moved);
  const find = async (): Promise<Noise> => {
    if (!measure) return denoiser.estimate(rects, windows, surface.channels, sigma);
    if (measure === "whole") return denoiser.measureWhole(rects, windows, surface.channels);
    const middle = middleOf(measure);
    return denoiser.measure(rects, windows, surface.channels, middle, moved(await surface.read(middle)));
  };
  const noise = await find();
  const whole = await denoiser.compressed(noise.model, await surface.quantisation?.());
  // A sigma of 0 leaves the picture as it is, blocks and all.
  const slight = whole.slight || sigma === 0;
  return { ...whole, slight, onlyBlocks: noise.slight && !slight };
}

function middleOf(box: Rect): Rect {
  const width = Math.min(box.width, longestMeasuredSide);
  const height = Math.min(box.height, longestMeasuredSide);
  return { x: box.x + ((box.width - width) >> 1), y: box.y + ((box.height - height) >> 1), width, height };
}

export async function mapNoise(
  surface: Surface,
  options: Options,
  noise: () => Promise<Noise>,
): Promise<NoiseMap> {
  const { width, height, channels } = surface;
  const whole = boundsOf(surface);
  const planner = await lanes(1)[0].denoiser(options.model);
  const tiles = await planner.tiles(width, height, settingsOf({}), whole, undefined);
  const { width: columns, height: rows } = cellsOf(whole);
  const levels = new Float32Array(columns * rows);
  let pixelsDone = 0;

  function store(target: Rect, values: Float32Array): void {
    const cells = cellsOf(target);
    for (let row = 0; row < cells.height; row++) {
      levels.set(
        values.subarray(row * cells.width, (row + 1) * cells.width),
        (cells.y + row) * columns + cells.x,
      );
    }
    pixelsDone += area([target]);
    options.onProgress?.(pixelsDone / (width * height));
  }

  await shareTiles(
    surface,
    {
      tiles,
      noise,
      compute: (denoiser, source, tile, { model }) => denoiser.noiseLevels(source, channels, tile, model),
      store,
    },
    options,
  );
  return { levels, columns, rows, cellSide, x: 0, y: 0 };
}

/** The cells that a rectangle of pixels touches. */
function cellsOf(rect: Rect): Rect {
  const x = Math.floor(rect.x / cellSide);
  const y = Math.floor(rect.y / cellSide);
  const width = Math.ceil((rect.x + rect.width) / cellSide) - x;
  const height = Math.ceil((rect.y + rect.height) / cellSide) - y;
  return { x, y, width, height };
}
