// The runs of the denoiser over one photo, and which of its tiles each leaves to do.

import type { Noise } from "#wasm/denoiser";
import type { PhotoInfo, Photo as Pixels, Rect } from "#wasm/photo";
import type { Options } from "../denoise/options.ts";
import { joined, type Region, without } from "../denoise/region.ts";
import { affectedByChange, type Fills, planRepairs, type Repair } from "../denoise/repairs.ts";
import { denoiseSurface, unlessAborted } from "../denoise/run.ts";
import { boundsOf, type Surface } from "../denoise/surface.ts";
import { type Connection, moved, type Remote } from "../workers/connection.ts";
import type { Draft, Kept } from "./draft.ts";
import type * as services from "./service.ts";

export type PhotoWorker = Connection<typeof services>;

/** What an open photo is made of. */
export interface Parts {
  worker: PhotoWorker;
  pixels: Remote<Pixels>;
  info: PhotoInfo;
  model?: Uint8Array;
  draft?: Draft;
}

/** How far the cleaning has got with one `recipe`, a key made of every setting but the strokes. */
interface Work {
  recipe: string;
  repairs: Repair[];
  unfinished: Region;
}

/** What one run is to do. */
interface Job {
  options: Options;
  recipe: string;
  /** A key made of the options that decide the noise, on which the fills of repairs depend. */
  noiseKey: string;
  noise(): Promise<Noise>;
  /** The run starts after this. */
  ready?: Promise<void>;
}

/** Its regions are in the pixels of the photo as it is stored. */
export class Cleaning {
  readonly #parts: Parts;
  readonly #surface: Surface;
  readonly #onTile: (rect: Rect) => void;
  #run?: { controller: AbortController; work: Work; done: Promise<void> };
  /** The work whose tiles were written last. Any earlier work has been written over. */
  #written?: Work;
  /** The last write. The photo's worker answers in order, so all the others end before it. */
  #writing?: Promise<void>;
  #fills?: { noiseKey: string; byKey: Fills };
  /** The parts that no run has reached. */
  untouched: Region;

  constructor(parts: Parts, surface: Surface, onTile: (rect: Rect) => void) {
    this.#parts = parts;
    this.#surface = surface;
    this.#onTile = onTile;
    this.untouched = [boundsOf(surface)];
  }

  /** The parts that are not yet clean by the settings of the latest run. */
  get unfinished(): Region {
    return (this.#run?.work ?? this.#written)?.unfinished ?? this.untouched;
  }

  /** Puts back the tiles that the photo's draft holds. */
  async resume(): Promise<void> {
    const { worker, pixels, model, draft } = this.#parts;
    const kept = draft?.kept;
    if (!kept || kept.model !== model) return;
    for (const { rect, samples } of [...kept.tiles]) {
      await worker.services.restore(pixels, rect, samples);
      this.untouched = without(this.untouched, rect);
    }
    const { recipe, repairs, outdated } = kept;
    this.#written = { recipe, repairs, unfinished: joined(this.untouched, outdated) };
  }

  /** Cancels any earlier run, and keeps those of its tiles that this one would make the same. */
  start({ options, recipe, noiseKey, noise, ready }: Job): Promise<void> {
    const surface = this.#surface;
    const work =
      this.#written?.recipe === recipe
        ? this.#written
        : { recipe, repairs: [], unfinished: [boundsOf(surface)] };
    this.cancel();
    const controller = new AbortController();
    const { signal } = controller;
    const clean = async () => {
      const planning = planRepairs(surface, options);
      // An earlier run's last tiles must be counted as finished before new strokes outdate them.
      const [repairs] = await Promise.all([planning, ready, this.#writing?.catch(() => {})]);
      signal.throwIfAborted();
      const urgent = this.#changeRepairs(work, repairs);
      const fills = this.#fillsFor(repairs, noiseKey);
      const write = (rect: Rect, pixels: Float32Array) => {
        this.#writing = this.#write(work, rect, pixels);
        return this.#writing;
      };
      const run = { write, noise, unfinished: work.unfinished, urgent, repairs, fills };
      return denoiseSurface(surface, { ...options, signal }, run);
    };
    const done = unlessAborted(options.signal, clean).finally(() => controller.abort());
    this.#run = { controller, work, done };
    return done;
  }

  cancel(reason?: Error): void {
    this.#run?.controller.abort(reason);
  }

  /** Waits for the latest run, and for any that replaces it meanwhile. */
  async finished(): Promise<void> {
    if (!this.#run) throw new Error("This photo has not been cleaned yet.");
    let done: Promise<void>;
    do {
      done = this.#run.done;
      await Promise.allSettled([done]);
    } while (done !== this.#run.done);
    return done;
  }

  /** Returns the parts of tiles that were written with other strokes, and are now to be done again. */
  #changeRepairs(work: Work, repairs: Repair[]): Region {
    const outdated = work === this.#written ? affectedByChange(work.repairs, repairs) : [];
    const kept = this.#keptFor(work);
    if (kept) Object.assign(kept, { repairs, outdated: joined(kept.outdated, outdated) });
    work.repairs = repairs;
    work.unfinished = joined(work.unfinished, outdated);
    return outdated;
  }

  /** The fills that are known already of these repairs. Any others are forgotten. */
  #fillsFor(repairs: Repair[], noiseKey: string): Fills {
    const keys = new Set(repairs.map(({ key }) => key));
    const known = this.#fills?.noiseKey === noiseKey ? [...this.#fills.byKey] : [];
    this.#fills = { noiseKey, byKey: new Map(known.filter(([key]) => keys.has(key))) };
    return this.#fills.byKey;
  }

  /** The draft's tiles, if they belong to this work. */
  #keptFor(work: Work): Kept | undefined {
    const { model, draft } = this.#parts;
    const kept = draft?.kept;
    return work === this.#written && kept?.recipe === work.recipe && kept.model === model ? kept : undefined;
  }

  async #write(work: Work, rect: Rect, clean: Float32Array): Promise<void> {
    const { worker, pixels, info, model, draft } = this.#parts;
    if (draft && this.#written !== work) {
      draft.kept = { recipe: work.recipe, model, repairs: work.repairs, tiles: [], outdated: [] };
    }
    this.#written = work;
    const kept = this.#keptFor(work);
    if (kept && draft?.hasRoomFor((clean.length * info.depth) / 8)) {
      const samples = await worker.services.writeAndKeep(pixels, rect, moved(clean), info.depth);
      kept.tiles.push({ rect, samples });
      kept.outdated = without(kept.outdated, rect);
    } else await worker.services.write(pixels, rect, moved(clean));
    work.unfinished = without(work.unfinished, rect);
    this.untouched = without(this.untouched, rect);
    this.#onTile(rect);
  }
}
