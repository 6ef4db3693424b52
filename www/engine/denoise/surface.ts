// A picture as the pool sees it, and the sharing out of its tiles.

import type { Denoiser, Noise, Rect, Tile } from "#wasm/denoiser";
import { moved, type Remote } from "../workers/connection.ts";
import type { Options } from "./options.ts";
import { type Lane, lanes } from "./pool.ts";
import { TileQueue } from "./queue.ts";
import type { Region } from "./region.ts";

/** Where the noisy pixels come from: an array, or a photo in its worker. */
export interface Surface {
  width: number;
  height: number;
  channels: number;
  read(rect: Rect): Promise<Float32Array>;
  /** What a JPEG's tables say of its compression. */
  quantisation?(): Promise<unknown>;
  /** The EXIF orientation of these pixels, by which strokes are turned. By default they are upright. */
  orientation?: number;
  /** The part to finish first, which may move during a run. */
  focus?: Rect;
}

export interface TileWork {
  tiles: Tile[];
  /** The tiles that touch this come before all others. */
  urgent?: Region;
  noise(): Promise<Noise>;
  compute(denoiser: Remote<Denoiser>, source: Float32Array, tile: Tile, noise: Noise): Promise<Float32Array>;
  store(target: Rect, values: Float32Array): Promise<void> | void;
}

export const boundsOf = ({ width, height }: Pick<Rect, "width" | "height">): Rect => ({
  x: 0,
  y: 0,
  width,
  height,
});

/** Computes and stores every tile. Nothing more is stored once it is cancelled or a tile has failed. */
export async function shareTiles(
  surface: Surface,
  { tiles, urgent, noise: estimate, compute, store }: TileWork,
  { model, quality, workers, signal }: Options,
): Promise<void> {
  const team = lanes(workers).slice(0, tiles.length);
  // The others start up while the first one estimates.
  const [noise] = await Promise.all([estimate(), ...team.map((lane) => lane.denoiser(model))]);
  const correction = quality === "best" ? noise.speciality : undefined;
  const queue = new TileQueue(surface, tiles, urgent);
  let failed = false;
  const isStopped = () => failed || signal?.aborted;

  async function computeNext(lane: Lane): Promise<[Tile, Float32Array] | undefined> {
    const denoiser = await lane.denoiser(model, correction);
    if (isStopped() || queue.isEmpty) return;
    const [tile, source] = await queue.take();
    const values = compute(denoiser, moved(source), tile, noise);
    queue.readAhead();
    return [tile, await values];
  }

  async function work(lane: Lane): Promise<void> {
    const finished = await lane.line.join(() => computeNext(lane));
    if (!finished || isStopped()) return;
    const [{ target }, values] = finished;
    await Promise.all([work(lane), store(target, values)]);
  }

  try {
    await Promise.all(team.map(work));
  } catch (error) {
    failed = true;
    throw error;
  }
}
