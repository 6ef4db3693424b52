/** One photo in the queue: its own settings, and what is known of it so far. */
import {
  type Draft,
  type Estimate,
  guessNotice,
  type NoiseOptions,
  type PhotoInfo,
  type Rect,
  type SaveOptions,
  type Stroke,
} from "../../engine/index.ts";
import type { Sample } from "../../samples/index.ts";
import { type SharedSettings, settingNames } from "./fields.ts";
import type { Aim } from "./viewer/camera.ts";

export type Settings = SharedSettings & {
  /** The noise's level, set by hand. A photo has this or `measure`, or its noise is estimated. */
  level?: number;
  /** The plain area whose noise stands for the photo's, or "whole" to take the photo's noise floor for its noise. */
  measure?: Rect | "whole";
  repairs: Stroke[];
};

export class Entry {
  readonly source: File | Sample;
  #settings: Settings;
  /** The settings as text, for comparing them. It is made once for each change, since strokes make it long. */
  #settingsKey: string;
  draft?: Draft;
  info?: PhotoInfo;
  thumbnail?: ImageData;
  /** Whether the preview shows more contrast than the file has. */
  isStretched = false;
  /** The latest estimate, with its `noiseKey`. Its `span` does not depend on the settings. */
  estimate?: { key: string; noise: Estimate };
  /** The share of the photo that has been cleaned with its present settings. */
  fraction = 0;
  /** What the chosen format cannot keep. */
  losses: string[] = [];
  readonly dismissed = new Set<string>();
  error?: Error;
  /** The finished file, and the recipe that made it. */
  result?: { recipe: string; file: File };
  /** Save was pressed, and the download follows as soon as the result is ready. */
  wanted = false;
  /** The recipe of the last download. */
  saved?: string;
  /** Where the user last looked. */
  aim?: Aim;
  /** The lists of strokes that Undo and Redo bring back, the next one last. */
  history: Record<"undo" | "redo", Stroke[][]> = { undo: [], redo: [] };
  /** The strokes that are too wide for the prior to know what lay under them. */
  guesses = new Set<Stroke>();

  constructor(source: File | Sample, settings: SharedSettings) {
    this.source = source;
    this.#settings = { ...settings, repairs: [] };
    this.#settingsKey = keyOf(this.#settings);
  }

  get name(): string {
    return this.source instanceof File ? this.source.name : this.source.label;
  }

  get isOwn(): boolean {
    return this.source instanceof File;
  }

  /** Whether the estimator took an even grain for texture, and left it. A sample's noise is known, so it has none. */
  get hasEvenGrain(): boolean {
    const { level, measure } = this.#settings;
    return this.isOwn && level === undefined && !measure && Boolean(this.noise?.evenGrain);
  }

  get box(): Rect | undefined {
    const { measure } = this.#settings;
    return measure === "whole" ? undefined : measure;
  }

  get isRepaired(): boolean {
    return this.#settings.repairs.length > 0;
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** Returns whether any setting changed. If so a failure is cleared, since the new settings may not need what failed. */
  adjust(changes: Partial<Settings>): boolean {
    const settings = { ...this.#settings, ...changes };
    const key = keyOf(settings);
    if (key === this.#settingsKey) return false;
    this.#settings = settings;
    this.#settingsKey = key;
    this.fraction = 0;
    if (this.canRetry) this.error = undefined;
    return true;
  }

  /** The settings of `other`, as far as they carry over: a box or a stroke means nothing in another photo. */
  settingsLike(other: Entry): Settings {
    const { level, measure } = other.settings;
    const ownBox = level === undefined ? this.box : undefined;
    const { repairs } = this.#settings;
    return { ...other.settings, level, measure: measure === "whole" ? measure : ownBox, repairs };
  }

  isLike(other: Entry): boolean {
    return keyOf(this.settingsLike(other)) === this.#settingsKey;
  }

  /** Equal whenever the noise is found in the same way: estimated, set to one level, or measured in one place. */
  get noiseKey(): string {
    return JSON.stringify([this.#settings.level, this.#settings.measure]);
  }

  /** The noise that these settings remove, once that is known. */
  get noise(): Estimate | undefined {
    return this.estimate?.key === this.noiseKey ? this.estimate.noise : undefined;
  }

  /** A level set by hand needs the `span` of an earlier estimate. */
  noiseOptions({ span }: Estimate): NoiseOptions {
    const { level, measure } = this.#settings;
    return level === undefined ? { measure } : { sigma: level * span };
  }

  /** The options for saving this photo, given the choices that were made for the whole queue. */
  output(chosen: SaveOptions): SaveOptions {
    const format = chosen.format ?? this.info?.outputFormat;
    return {
      format,
      removeLocation: chosen.removeLocation ?? false,
      jpegQuality: chosen.format === "jpeg" ? chosen.jpegQuality : undefined,
    };
  }

  /** A key for the settings and the choices for saving. Equal recipes give the same file. */
  recipe(chosen: SaveOptions): string {
    return this.#settingsKey + JSON.stringify(this.output(chosen));
  }

  /** What the saved file will not carry over, or holds only as a guess, less what the user has dismissed. */
  get notices(): string[] {
    const hasGuess = this.#settings.repairs.some((stroke) => this.guesses.has(stroke));
    const all = [...(hasGuess ? [guessNotice] : []), ...(this.info?.notices ?? []), ...this.losses];
    return all.filter((notice) => !this.dismissed.has(notice));
  }

  /** Whether it failed, and a second try could go better. It cannot when the fault is in the file. */
  get canRetry(): boolean {
    if (!this.error) return false;
    return !("code" in this.error) || this.error.code === "memory" || this.error.code === "download";
  }
}

function keyOf(settings: Settings): string {
  const { level, measure, repairs } = settings;
  return JSON.stringify([settingNames.map((name) => settings[name]), level, measure, repairs]);
}
