// An open photo. One worker owns its source and its result, and is retired with it to give the memory back.

import type { Noise } from "#wasm/engine";
import type {
  OutputFormat as Format,
  Layer,
  PhotoInfo,
  Photo as Pixels,
  Rect,
  Saved,
  View,
} from "#wasm/photo";
import { script } from "#workers/photo";
import { loadWasm } from "../assets.ts";
import { check } from "../checks.ts";
import type { Options } from "../denoise/options.ts";
import { lanes } from "../denoise/pool.ts";
import { overlaps } from "../denoise/queue.ts";
import { denoiseSurface, estimateNoise, type Surface, unlessAborted } from "../denoise/run.ts";
import { remember } from "../remember.ts";
import { Connection, moved, type Remote } from "../workers/connection.ts";
import { checkReadback, decodeInBrowser, readBack } from "./browser-decoder.ts";
import type * as services from "./service.ts";

export type { Format, Layer, PhotoInfo, Rect, Saved, View };

export interface SaveOptions {
  /** By default JPEG, PNG and TIFF keep their format, and the others become PNG. */
  format?: Format;
  /** Leaves out where the photo was taken. By default all metadata is kept. */
  removeLocation?: boolean;
}

type PhotoWorker = Connection<typeof services>;

/** Decodes a file, which is left as it was. `model` replaces the photo prior for this photo. */
export async function openPhoto(
  file: Blob | Uint8Array,
  { signal, model }: Pick<Options, "signal" | "model"> = {},
): Promise<Photo> {
  check("The file", file, [
    (value) => value instanceof Uint8Array || value instanceof Blob,
    "a Uint8Array or a Blob",
  ]);
  const [module, bytes] = await unlessAborted(signal, () => Promise.all([loadWasm("photo"), copyOf(file)]));
  const worker: PhotoWorker = new Connection(script, module);
  try {
    const [pixels, info] = await unlessAborted(signal, () => decode(worker, file, bytes));
    return new Photo(worker, pixels, info, model);
  } catch (error) {
    worker.end();
    throw error;
  }
}

/** Starts loading the denoiser, so that it is ready when a photo has been decoded. A run reports any failure. */
export function warmUp(model?: Uint8Array): void {
  lanes(1)[0]
    .denoiser(model)
    .catch(() => {});
}

async function copyOf(file: Blob | Uint8Array): Promise<Uint8Array> {
  if (!(file instanceof Blob)) return new Uint8Array(file);
  const contents = await file.arrayBuffer().catch((cause) => {
    throw new Error("This file could not be read. It may be a folder, or have moved: choose it again.", {
      cause,
    });
  });
  return new Uint8Array(contents);
}

async function decode(
  { services }: PhotoWorker,
  file: Blob | Uint8Array,
  bytes: Uint8Array,
): Promise<[Remote<Pixels>, PhotoInfo]> {
  try {
    const pixels = await services.open(moved(bytes));
    return [pixels, await pixels.info()];
  } catch (error) {
    const { code, mimeType } = error as { code?: string; mimeType?: string };
    if (code !== "needs-browser") throw error;
    const picture = await decodeInBrowser(new Blob([file as BlobPart], { type: mimeType }));
    if (!picture) throw error;
    try {
      const notices = checkReadback();
      const pixels = await services.blank(moved(await copyOf(file)), picture.width, picture.height);
      for (const [rect, rgba] of readBack(picture)) await pixels.fill(rect, moved(rgba));
      const info = await pixels.info();
      return [pixels, { ...info, notices: [...info.notices, ...notices] }];
    } finally {
      picture.close();
    }
  }
}

/**
 * Rectangles and views are in the pixels of the upright photo. Fires "change" after each finished tile,
 * whose `detail` is the tile's rectangle in the photo as it is stored.
 */
export class Photo extends EventTarget {
  readonly info: PhotoInfo;
  readonly #worker: PhotoWorker;
  readonly #pixels: Remote<Pixels>;
  readonly #model?: Uint8Array;
  readonly #surface: Surface;
  readonly #noise: (sigma: number | undefined) => Promise<Noise>;
  #looking?: Promise<void>;
  #run?: { controller: AbortController; done: Promise<void> };

  constructor(worker: PhotoWorker, pixels: Remote<Pixels>, info: PhotoInfo, model?: Uint8Array) {
    super();
    this.info = info;
    this.#worker = worker;
    this.#pixels = pixels;
    this.#model = model;
    this.#surface = {
      width: info.width,
      height: info.height,
      channels: info.channels,
      read: (rect) => worker.services.read(pixels, rect),
      write: async (rect, clean) => {
        await worker.services.write(pixels, rect, moved(clean));
        this.dispatchEvent(new CustomEvent("change", { detail: rect }));
      },
    };
    this.#noise = remember((sigma) => estimateNoise(this.#surface, { sigma, model }));
  }

  /** The noise's standard deviation on the 0-255 scale, and whether there is too little to matter. */
  async estimate(): Promise<{ sigma: number; slight: boolean }> {
    const { sigma, slight } = await this.#noise(undefined);
    return { sigma, slight };
  }

  /** Cleans the whole photo. An earlier run is cancelled, and its tiles stay until they are replaced. */
  denoise(options: Omit<Options, "model"> = {}): Promise<void> {
    this.#run?.controller.abort();
    const controller = new AbortController();
    const done = unlessAborted(options.signal, async () => {
      // The tiles are cut to fit the view.
      await this.#looking;
      const run = { ...options, model: this.#model, signal: controller.signal };
      return denoiseSurface(this.#surface, run, () => this.#noise(options.sigma));
    }).finally(() => controller.abort());
    this.#run = { controller, done };
    return done;
  }

  /** Says what is visible, so that those tiles come first. */
  look(rect: Rect): void {
    this.#looking = this.#pixels.toStored(rect).then(
      (stored) => {
        this.#surface.focus = stored;
      },
      // Whatever ended the worker is reported by the run.
      () => {},
    );
  }

  /** Whether a tile of a "change" event touches what `look` last named. */
  isInView(tile: Rect): boolean {
    return !this.#surface.focus || overlaps(tile, this.#surface.focus);
  }

  /** `spare` is an earlier rendering that is no longer needed. It is emptied, and its memory used again. */
  render(layer: Layer, view: View, spare?: ImageData): Promise<ImageData> {
    return this.#pixels.render(view, layer, spare && moved(spare.data));
  }

  /** The source as sRGB floats, for the teaching figures. */
  crop(view: View, channels: 1 | 3): Promise<Float32Array> {
    return this.#pixels.crop(view, channels);
  }

  /** Sentences that name what a format cannot keep of this photo. */
  losses(format: Format, removeLocation = false): Promise<string[]> {
    return this.#pixels.losses(format, removeLocation);
  }

  /** The file of the latest run, once that is complete. A half-cleaned photo is never saved. */
  async save({ format, removeLocation = false }: SaveOptions = {}): Promise<Saved> {
    if (!this.#run) throw new Error("This photo has not been cleaned yet.");
    let done: Promise<void>;
    do {
      done = this.#run.done;
      await Promise.allSettled([done]);
    } while (done !== this.#run.done);
    await done;
    return this.#pixels.encode({ format, removeLocation });
  }

  close(): void {
    this.#run?.controller.abort();
    this.#worker.end();
  }
}
