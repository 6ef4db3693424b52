// One run of the denoiser: the noise is estimated once, then the pool shares out the tiles.

import type { Noise, Rect, Tile } from "#wasm/engine";
import { moved } from "../workers/connection.ts";
import type { Options } from "./options.ts";
import { type Lane, lanes } from "./pool.ts";
import { TileQueue } from "./queue.ts";

/** Where the noisy pixels come from and the clean ones go: an array, or a photo in its worker. */
export interface Surface {
  width: number;
  height: number;
  channels: number;
  read(rect: Rect): Promise<Float32Array>;
  write(rect: Rect, pixels: Float32Array): Promise<void>;
  /** The part to finish first, which may move during a run. */
  focus?: Rect;
}

export async function estimateNoise(surface: Surface, { sigma, model }: Options): Promise<Noise> {
  const denoiser = await lanes(1)[0].denoiser(model);
  const rects = await denoiser.survey(surface.width, surface.height);
  const windows = await Promise.all(rects.map((rect) => surface.read(rect)));
  return denoiser.estimate(rects, windows.map(moved), surface.channels, sigma);
}

/** Denoises the whole surface. Rejects as soon as it is cancelled or a tile fails, and writes nothing after that. */
export async function denoiseSurface(
  surface: Surface,
  options: Options,
  estimate = () => estimateNoise(surface, options),
): Promise<void> {
  const {
    quality = "fast",
    strength = 1,
    colourStrength = 1,
    grain = 0,
    model,
    signal,
    onProgress,
  } = options;
  const settings = { quality, strength, colourStrength, grain };
  let stopped = false;

  async function denoiseAll(): Promise<void> {
    const planner = await lanes(1)[0].denoiser(model);
    const { width, height, focus = { x: 0, y: 0, width, height } } = surface;
    const tiles = await planner.tiles(width, height, settings, focus, options.tileSide);
    const team = lanes(options.workers).slice(0, tiles.length);
    // The others start up while the first one estimates.
    const [noise] = await Promise.all([estimate(), ...team.map((lane) => lane.denoiser(model))]);
    const queue = new TileQueue(surface, tiles);

    async function denoiseNext(lane: Lane): Promise<[Tile, Float32Array] | undefined> {
      const denoiser = await lane.denoiser(model);
      if (stopped || queue.isEmpty) return;
      const [tile, source] = await queue.take();
      const clean = denoiser.denoiseTile(moved(source), surface.channels, tile, noise.model, settings);
      queue.readAhead();
      return [tile, await clean];
    }

    let pixelsDone = 0;
    async function work(lane: Lane): Promise<void> {
      const finished = await lane.line.join(() => denoiseNext(lane));
      if (!finished || stopped) return;
      const [{ target }, clean] = finished;
      await Promise.all([work(lane), store(target, clean)]);
    }

    async function store(target: Rect, clean: Float32Array): Promise<void> {
      await surface.write(target, clean);
      pixelsDone += target.width * target.height;
      if (!stopped) onProgress?.(pixelsDone / (width * height));
    }

    await Promise.all(team.map(work));
  }

  try {
    await unlessAborted(signal, denoiseAll);
  } finally {
    stopped = true;
  }
}

/** The result of `work`, or the signal's reason the moment that it aborts. */
export function unlessAborted<Result>(
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
