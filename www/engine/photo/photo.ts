// An open photo: its noise, its runs of the denoiser, its previews and its file.

import type { Stroke } from "#wasm/denoiser";
import type { Layer, OutputFormat, PhotoInfo, Rect, Saved, View } from "#wasm/photo";
import { remember } from "../../common/remember.ts";
import { check, checkOptions, flag, oneOf } from "../checks.ts";
import { estimateNoise, type FoundNoise, mapNoise, type NoiseMap } from "../denoise/noise.ts";
import { copyStrokes, settingsOf } from "../denoise/options.ts";
import { overlaps, type Region } from "../denoise/region.ts";
import { findGuesses } from "../denoise/repairs.ts";
import { unlessAborted } from "../denoise/run.ts";
import type { Surface } from "../denoise/surface.ts";
import { moved } from "../workers/connection.ts";
import { Cleaning, type Parts } from "./cleaning.ts";
import {
  type CleanOptions,
  checkedCopy,
  checkMembers,
  cleanRules,
  type MapOptions,
  mapRules,
  type NoiseOptions,
  noiseRules,
  rectRules,
  type SaveOptions,
  saveRules,
  viewRules,
} from "./options.ts";
import { uprightMap, uprightRect } from "./upright.ts";

export interface Estimate {
  /** The noise's standard deviation on the 0-255 scale of the stored values, as the option `sigma` is. */
  sigma: number;
  /** The same on the scale of the range in use, `sigma / span`: the number to show. */
  level: number;
  /** The share of the stored range that the picture's real depth uses: 1, or 1/64 for 10 bits stored as 16. */
  span: number;
  /** Whether there is too little noise to matter, and no JPEG blocks that do. */
  slight: boolean;
  /** Whether there is that little noise, but the blocks of a coarse JPEG are worth removing. */
  onlyBlocks: boolean;
  /** Whether an even grain was taken for texture and left in. `measure: "whole"` removes it. */
  evenGrain: boolean;
}

/**
 * Rectangles and views are in the pixels of the upright photo. Fires "change" after each finished tile,
 * whose `detail` is the tile's rectangle in the photo as it is stored.
 */
export class Photo extends EventTarget {
  readonly info: PhotoInfo;
  readonly #parts: Parts;
  readonly #surface: Surface;
  /** Settles once the latest `look` has reached `#surface`. */
  #looking?: Promise<void>;
  #noise?: { key: string; find: (_: null) => Promise<FoundNoise> };
  readonly #cleaning: Cleaning;
  /** Whether the latest run has strokes. */
  #isRepaired = false;
  #closed?: Error;

  /** The photo, with the tiles of its draft put back. */
  static async from(parts: Parts): Promise<Photo> {
    const photo = new Photo(parts);
    await photo.#cleaning.resume();
    return photo;
  }

  private constructor(parts: Parts) {
    super();
    const { worker, pixels, info } = parts;
    const { width, height, channels, orientation } = info;
    this.info = info;
    this.#parts = parts;
    this.#surface = {
      width,
      height,
      channels,
      orientation,
      read: (rect) => worker.services.read(pixels, rect),
      quantisation: () => pixels.quantisation(),
    };
    const onTile = (detail: Rect) => this.dispatchEvent(new CustomEvent("change", { detail }));
    this.#cleaning = new Cleaning(parts, this.#surface, onTile);
  }

  /** The parts that are not yet clean by the settings of the latest run. */
  get unfinished(): Rect[] {
    return this.#upright(this.#cleaning.unfinished);
  }

  /** The parts that no run has reached, where the "after" layer is still the source. */
  get untouched(): Rect[] {
    return this.#upright(this.#cleaning.untouched);
  }

  #upright(region: Region): Rect[] {
    return region.map((rect) => uprightRect(rect, this.info));
  }

  /** The noise that `denoise` would remove with these options. */
  async estimate(options: NoiseOptions = {}): Promise<Estimate> {
    this.#checkOpen();
    const copy = checkedCopy(options, noiseRules);
    const { sigma, level, span, slight, onlyBlocks, evenGrain } = await this.#findNoise(copy);
    return { sigma, level, span, slight, onlyBlocks, evenGrain };
  }

  /** Where that noise is. A JPEG's blocks are not counted. */
  async noiseMap(options: MapOptions = {}): Promise<NoiseMap> {
    this.#checkOpen();
    const copy = { ...checkedCopy(options, mapRules), model: this.#parts.model };
    const noise = () => this.#findNoise(copy);
    const map = await unlessAborted(copy.signal, () => mapNoise(this.#surface, copy, noise));
    return uprightMap(map, this.info);
  }

  /** Only the latest is remembered, since a slider asks for many. */
  #findNoise(options: NoiseOptions): Promise<FoundNoise> {
    const { pixels, model } = this.#parts;
    const { sigma, measure } = options;
    const key = noiseKey(options);
    const find = async () => {
      const stored = typeof measure === "object" ? await pixels.toStored(measure) : measure;
      return estimateNoise(this.#surface, { sigma, model }, stored);
    };
    if (this.#noise?.key !== key) this.#noise = { key, find: remember(find) };
    return this.#noise.find(null);
  }

  /**
   * Cleans the whole photo. An earlier run is cancelled, and its tiles stay until they are replaced.
   * With the same settings they are kept, and the run goes on from there. If only `repairs` differs, just the
   * surroundings of the strokes that came or went are cleaned again.
   */
  async denoise(options: CleanOptions = {}): Promise<void> {
    this.#checkOpen();
    const copy = { ...checkedCopy(options, cleanRules), repairs: copyStrokes(options.repairs) };
    this.#isRepaired = copy.repairs.length > 0;
    return this.#cleaning.start({
      options: { ...copy, model: this.#parts.model },
      recipe: [noiseKey(copy), ...Object.values(settingsOf(copy))].join(),
      noiseKey: noiseKey(copy),
      noise: () => this.#findNoise(copy),
      // The tiles are cut to fit the view.
      ready: this.#looking,
    });
  }

  /** For each stroke, whether it lies on a hole so wide, more than about 16 pixels, that its fill is a guess. */
  async guesses(repairs: Stroke[]): Promise<boolean[]> {
    return findGuesses(this.#surface, copyStrokes(repairs), this.#parts.model);
  }

  /** Says what is visible, so that those tiles come first. */
  look(rect: Rect): void {
    checkMembers("rect", rect, rectRules);
    this.#looking = this.#parts.pixels.toStored(rect).then(
      (stored) => {
        this.#surface.focus = stored;
      },
      // Whatever ended the worker is reported by the run.
      () => {},
    );
  }

  /** Whether a tile of a "change" event touches what `look` last named. */
  isInView(tile: Rect): boolean {
    checkMembers("tile", tile, rectRules);
    return !this.#surface.focus || overlaps(tile, this.#surface.focus);
  }

  /** `spare` is an earlier rendering that is no longer needed. It is emptied, and its memory used again. */
  async render(layer: Layer, view: View, spare?: ImageData): Promise<ImageData> {
    check("layer", layer, oneOf("before", "after", "removed"));
    checkMembers("view", view, viewRules);
    if (spare !== undefined)
      check("spare", spare, [() => spare?.data instanceof Uint8ClampedArray, "a rendering"]);
    return this.#parts.pixels.render(view, layer, spare && moved(spare.data));
  }

  /**
   * From now on, renders a 16-bit photo that uses under an eighth of its range from black to white, and says whether
   * this is such a photo. The saved file does not change.
   */
  stretchPreview(): Promise<boolean> {
    return this.#parts.pixels.stretchPreview();
  }

  /** The source as sRGB floats, for the teaching figures. */
  async crop(view: View, channels: 1 | 3): Promise<Float32Array> {
    checkMembers("view", view, viewRules);
    check("channels", channels, oneOf(1, 3));
    return this.#parts.pixels.crop(view, channels);
  }

  /** Sentences that name what a format cannot keep of this photo. By default it is `repaired` if the latest run has strokes. */
  async losses(format: OutputFormat, removeLocation = false, repaired = this.#isRepaired): Promise<string[]> {
    checkOptions({ format, removeLocation }, saveRules);
    check("repaired", repaired, flag);
    return this.#parts.pixels.losses(format, removeLocation, repaired);
  }

  /** The file of the latest run, once that is complete. A half-cleaned photo is never saved. */
  async save(options: SaveOptions = {}): Promise<Saved> {
    this.#checkOpen();
    checkOptions(options, saveRules);
    const { format, removeLocation = false, jpegQuality } = options;
    await this.#cleaning.finished();
    return this.#parts.pixels.encode({ format, removeLocation, jpegQuality, repaired: this.#isRepaired });
  }

  close(): void {
    const message = "This photo has been closed, which ends its work. Open it again to use it.";
    this.#closed ??= new DOMException(message, "AbortError");
    this.#cleaning.cancel(this.#closed);
    this.#parts.worker.end(this.#closed);
  }

  #checkOpen(): void {
    if (this.#closed) throw this.#closed;
  }
}

function noiseKey({ sigma, measure }: NoiseOptions): string {
  return measure ? JSON.stringify(measure) : String(sigma);
}
