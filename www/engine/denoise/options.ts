// The options of `denoise`, and their types checked at the edge. Rust checks the ranges of the settings.

import { moved } from "../workers/connection.ts";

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

/** A test of one value, and what it asks for in words. */
export type Rule = readonly [accepts: (value: unknown) => boolean, wanted: string];

export const oneOf = (...choices: unknown[]): Rule => [
  (value) => choices.includes(value),
  choices.map(describe).join(" or "),
];
export const count: Rule = [
  (value) => Number.isInteger(value) && (value as number) >= 1 && (value as number) < 2 ** 31,
  "a whole number, 1 or more",
];
export const whole: Rule = [
  (value) => Number.isSafeInteger(value) && (value as number) >= 0,
  "a whole number, 0 or more",
];
export const bytes: Rule = [(value) => value instanceof Uint8Array, "a Uint8Array"];
const number: Rule = [(value) => typeof value === "number", "a number"];

export const optionRules: Record<keyof Options, Rule> = {
  sigma: number,
  quality: oneOf("fast", "best"),
  strength: number,
  colourStrength: number,
  grain: number,
  model: bytes,
  workers: count,
  tileSide: count,
  signal: [(value) => value instanceof AbortSignal, "an AbortSignal"],
  onProgress: [(value) => typeof value === "function", "a function"],
};

export function check(name: string, value: unknown, [accepts, wanted]: Rule): void {
  if (!accepts(value)) throw new TypeError(`${name} must be ${wanted}, but it is ${describe(value)}.`);
}

/** Refuses an unknown option too, since a misspelt one would silently do nothing. */
export function checkOptions(options: object, rules: Record<string, Rule>): void {
  check("options", options, [(value) => typeof value === "object" && value !== null, "an object"]);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`There is no option "${name}". The options are ${Object.keys(rules).join(", ")}.`);
    }
    if (value !== undefined) check(name, value, rules[name]);
  }
}

/** A checked copy to send to a worker. Make it before any waiting, so that the caller may reuse the array at once. */
export function copyOf(name: string, values: Float32Array): Float32Array {
  check(name, values, [(value) => value instanceof Float32Array, "a Float32Array"]);
  return moved(values.slice());
}

function describe(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  return value instanceof Object ? `of type ${value.constructor.name}` : String(value);
}
