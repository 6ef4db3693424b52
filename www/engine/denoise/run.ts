// One run of the denoiser: the noise is estimated once, then the pool shares out the tiles.

import type { Noise, Rect } from "#wasm/denoiser";
import { remember } from "../../common/remember.ts";
import { estimateNoise } from "./noise.ts";
import { type Options, settingsOf } from "./options.ts";
import { lanes } from "./pool.ts";
import { area, boundsWithin, type Region, touches, without } from "./region.ts";
import { type Fills, planRepairs, type Repair, repaired } from "./repairs.ts";
import { boundsOf, type Surface, shareTiles } from "./surface.ts";

export interface Run {
  write(rect: Rect, pixels: Float32Array): Promise<void>;
  /** By default the noise is estimated afresh. */
  noise?: () => Promise<Noise>;
  /** What an earlier run left to do. By default, everything. */
  unfinished?: Region;
  /** The part of that to do first. */
  urgent?: Region;
  /** The pieces of the strokes, if they have been planned, and those of their fills that are known. */
  repairs?: Repair[];
  fills?: Fills;
}

/** Denoises a surface. Rejects as soon as it is cancelled or a tile fails, and writes nothing after that. */
export function denoiseSurface(surface: Surface, options: Options, run: Run): Promise<void> {
  const { width, height, channels } = surface;
  const { model, signal, tileSide, onProgress } = options;
  const { write, urgent, fills = new Map() } = run;
  const findNoise = remember(run.noise ?? (() => estimateNoise(surface, options)));
  const noise = () => findNoise(null);
  const settings = settingsOf(options);
  let unfinished = run.unfinished ?? [boundsOf(surface)];
  let ended = false;

  async function store(target: Rect, clean: Float32Array): Promise<void> {
    await write(target, clean);
    unfinished = without(unfinished, target);
    if (!ended) onProgress?.(1 - area(unfinished) / (width * height));
  }

  async function denoiseAll(): Promise<void> {
    if (unfinished.length === 0) return onProgress?.(1);
    const planner = await lanes(1)[0].denoiser(model);
    const tiles = await planner.tiles(width, height, settings, surface.focus ?? boundsOf(surface), tileSide);
    const toDo = tiles.filter(({ target }) => touches(unfinished, target));
    const targets = toDo.map(({ target }) => boundsWithin(unfinished, target));
    const repairs = run.repairs ?? (await planRepairs(surface, options));
    const team = lanes(options.workers).slice(0, tiles.length);
    await shareTiles(
      repaired(surface, { repairs, fills, noise, team, model }),
      {
        tiles: await planner.tilesFor(boundsOf(surface), targets, settings.quality),
        urgent,
        noise,
        compute: (denoiser, source, tile, found) =>
          denoiser.denoiseTile(source, channels, tile, found.model, settings),
        store,
      },
      options,
    );
  }

  return unlessAborted(signal, denoiseAll).finally(() => {
    ended = true;
  });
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
