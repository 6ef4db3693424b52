// The options of `denoise`, and their types checked at the edge. Rust checks the ranges of the settings.

import type { Settings, Stroke } from "#wasm/denoiser";
import { bytes, check, count, flag, number, object, oneOf, type Rule } from "../checks.ts";

export interface Options {
  /** The standard deviation of known white noise, from 0 to 255. Left out, the noise is estimated. */
  sigma?: number;
  /** "best" takes several times as long as "fast", the default. */
  quality?: "fast" | "best";
  /** Scales the noise's standard deviation: 0 to 4, default 1. */
  strength?: number;
  /** Scales it again for colour alone: 0 to 4, default 1. */
  colourStrength?: number;
  /** The share of the brightness noise to put back: 0 to 1, default 0. */
  grain?: number;
  /** How much to steepen the edges afterwards, with no halos: 0 to 1, default 0. */
  sharpen?: number;
  /** Whether to fill in pixels that are stuck at black or white, if the picture has any. By default, true. */
  impulses?: boolean;
  /** Round strokes over scratches, dust and wires, which are filled in from their surroundings. */
  repairs?: Stroke[];
  /** The bytes of a model file to use instead of the bundled photo prior. */
  model?: Uint8Array;
  /** How many workers share the tiles; by default one for each core, up to 8. Never changes the result. */
  workers?: number;
  /** The side of a tile in pixels. Never changes the result. */
  tileSide?: number;
  /** Cancels the work, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Told the share that is done, rising to 1. */
  onProgress?: (fraction: number) => void;
}

export const optionRules: Record<keyof Options, Rule> = {
  sigma: number,
  quality: oneOf("fast", "best"),
  strength: number,
  colourStrength: number,
  grain: number,
  sharpen: number,
  impulses: flag,
  repairs: [Array.isArray, "an array of { width, points }"],
  model: bytes,
  workers: count,
  tileSide: count,
  signal: [(value) => value instanceof AbortSignal, "an AbortSignal"],
  onProgress: [(value) => typeof value === "function", "a function"],
};

/** The options that shape the filter, with their defaults filled in. */
export function settingsOf({
  quality = "fast",
  strength = 1,
  colourStrength = 1,
  grain = 0,
  sharpen = 0,
  impulses = true,
}: Options): Required<Settings> {
  return { quality, strength, colourStrength, grain, sharpen, impulses };
}

const isPoint = (value: unknown) =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);
const strokeRules: Record<keyof Stroke, Rule> = {
  width: number,
  points: [
    (value) => Array.isArray(value) && value.every(isPoint),
    "an array of [x, y], each a finite number",
  ],
};

/** A checked copy, so that the caller may change the strokes at once. */
export function copyStrokes(strokes: Stroke[] = []): Stroke[] {
  check("repairs", strokes, optionRules.repairs);
  return Array.from(strokes, (stroke, index) => {
    const name = `repairs[${index}]`;
    check(name, stroke, object);
    check(`${name}.width`, stroke.width, strokeRules.width);
    check(`${name}.points`, stroke.points, strokeRules.points);
    return { width: stroke.width, points: stroke.points.map(([x, y]) => [x, y]) };
  });
}
