// The arguments of `openPhoto` and of a photo's methods, and the rules that they are checked by.

import type { OutputFormat, Rect } from "#wasm/photo";
import {
  blob,
  bytes,
  check,
  checkOptions,
  count,
  either,
  finite,
  flag,
  object,
  oneOf,
  type Rule,
  wholeBetween,
} from "../checks.ts";
import { type Options, optionRules } from "../denoise/options.ts";

export type OpenOptions = Pick<Options, "signal" | "model">;

/** How the noise is known. With neither, it is estimated from the whole photo. */
export interface NoiseOptions extends Pick<Options, "sigma"> {
  /**
   * A plain area of the upright photo, at least 16 pixels each way, whose noise is taken for the whole photo's.
   * Or "whole", which takes the photo's noise floor for its noise, even where that looks like texture.
   */
  measure?: Rect | "whole";
}

export type CleanOptions = Omit<Options, "model"> & NoiseOptions;
export type MapOptions = NoiseOptions & Pick<Options, "signal" | "onProgress">;

export interface SaveOptions {
  /** By default JPEG, PNG and TIFF keep their format, an 8-bit opaque HEIC becomes JPEG, and the others become PNG. */
  format?: OutputFormat;
  /** Leaves out where the photo was taken. By default all metadata is kept. */
  removeLocation?: boolean;
  /** From 1 to 100, for a JPEG. By default 95, or the source's quality if that is higher. */
  jpegQuality?: number;
}

export const fileRule = either(bytes, blob);
const areaOrWhole: Rule = [(value) => value === "whole" || object[0](value), 'a rectangle or "whole"'];
const { model, ...runRules } = optionRules;
const { signal, sigma, onProgress } = optionRules;

export const openRules: Record<keyof OpenOptions, Rule> = { signal, model };
export const noiseRules: Record<keyof NoiseOptions, Rule> = { sigma, measure: areaOrWhole };
export const cleanRules: Record<keyof CleanOptions, Rule> = { ...runRules, ...noiseRules };
export const mapRules: Record<keyof MapOptions, Rule> = { ...noiseRules, signal, onProgress };
export const saveRules: Record<keyof SaveOptions, Rule> = {
  format: oneOf("jpeg", "png", "tiff"),
  removeLocation: flag,
  jpegQuality: wholeBetween(1, 100),
};

export const rectRules = { x: finite, y: finite, width: finite, height: finite };
export const viewRules = { x: finite, y: finite, scale: finite, width: count, height: count };

/** For an object all of whose members are needed, such as a rectangle. */
export function checkMembers(name: string, value: object, rules: Record<string, Rule>): void {
  check(name, value, object);
  checkOptions(value, rules);
  for (const [member, rule] of Object.entries(rules)) {
    check(`${name}.${member}`, (value as Record<string, unknown>)[member], rule);
  }
}

/** A checked copy of options that say how the noise is known, so that the caller may change them at once. */
export function checkedCopy<Given extends NoiseOptions>(options: Given, rules: Record<string, Rule>): Given {
  checkOptions(options, rules);
  const { measure } = options;
  if (measure && options.sigma !== undefined) {
    throw new TypeError("sigma and measure both say how much noise there is. Give only one of them.");
  }
  if (typeof measure !== "object") return { ...options };
  checkMembers("measure", measure, rectRules);
  const { x, y, width, height } = measure;
  return { ...options, measure: { x, y, width, height } };
}
