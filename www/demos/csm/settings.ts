/** The settings that can change while a chain runs (its stimulus and held strengths), and the record of those changes. */
import type { Clamps } from "../../engine/index.ts";
import { choice, type Field, list, number, type State } from "../../ui/figure/fields.ts";
import { teachingFields } from "../shared/host.ts";
import { componentCount, side } from "./sizes.ts";

export const mostContrast = 2;
export const mostNoise = 4;
export const strengthRange = [0.001, 2] as const;
/** The most characters of `changes` in a link. Servers refuse addresses that are much longer. */
export const longestRecord = 4000;

/** One bit for each pixel, row by row, in hexadecimal. The default is two lines that meet at a corner. */
const drawing: Field<string> = {
  initial: `${"000000".repeat(6)}03ffe0${"020000".repeat(12)}${"000000".repeat(5)}`,
  expected: `${side ** 2 / 4} hexadecimal digits`,
  parse: (text) => (text.length === side ** 2 / 4 && /^[0-9a-f]*$/.test(text) ? text : undefined),
};

const clamp: Field<string> = {
  initial: "",
  expected: `a component from 1 to ${componentCount} and a strength from ${strengthRange.join(" to ")}, as in 8:0.5`,
  parse(text) {
    const [, component, strength] = /^([1-9]\d?):(.+)$/.exec(text) ?? [];
    const value = strength && number(...strengthRange, 0).parse(strength);
    return value && Number(component) <= componentCount ? `${component}:${value}` : undefined;
  },
};

export const settingFields = {
  stimulus: choice(["grating", "plaid", "contour", "photo", "drawing"], "grating"),
  contrast: number(0, mostContrast, 1),
  orientation: number(0, 180, 0),
  drawing,
  photo: teachingFields.photo,
  x: teachingFields.x,
  y: teachingFields.y,
  /** The variance of the noise that is added to the sampler's stimulus. */
  noise: number(0, mostNoise, 0),
  clamp: list(clamp, [], componentCount),
};

export type Settings = State<typeof settingFields>;
type Name = keyof Settings;
export const settingNames = Object.keys(settingFields) as Name[];

/** The settings that differ between two sets, with the first set's values. */
export function differences(first: Settings, second: Settings): Partial<Settings> {
  const different = settingNames.filter((name) => String(first[name]) !== String(second[name]));
  return Object.fromEntries(different.map((name) => [name, first[name]]));
}

/** The attribute counts components from 1, and the model from 0. */
export function clampsOf(clamp: readonly string[]): Clamps {
  const pairs = clamp.map((text) => text.split(":").map(Number));
  return Object.fromEntries(pairs.map(([component, strength]) => [component - 1, strength]));
}

export function clampTexts(clamps: Clamps): string[] {
  return Object.entries(clamps).map(([index, strength]) => `${Number(index) + 1}:${strength}`);
}

/** After `step` steps, settings that had been `before` changed. */
export type Change = { step: number; before: Partial<Settings> };

export function writeChanges(changes: readonly Change[]): string {
  const write = ({ step, before }: Change) => {
    const settings = Object.entries(before).map(([name, value]) => `${name}=${value}`);
    return `${step}:${settings.join(";")}`;
  };
  return changes.map(write).join(" ");
}

/** The inverse of `writeChanges`. It returns nothing if the text is malformed. */
export function readChanges(text: string): Change[] | undefined {
  const changes: Change[] = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const [, step, settings] = /^(\d+):(.+)$/.exec(word) ?? [];
    if (!(Number(step) > (changes.at(-1)?.step ?? 0))) return undefined;
    const entries = settings.split(";").map((setting) => {
      const [name, value] = setting.split("=") as [Name, string?];
      const isKnown = settingNames.includes(name) && value !== undefined;
      return [name, isKnown ? settingFields[name].parse(value) : undefined];
    });
    if (entries.some(([, value]) => value === undefined)) return undefined;
    changes.push({ step: Number(step), before: Object.fromEntries(entries) });
  }
  return changes;
}

export const changesField: Field<string> = {
  initial: "",
  expected:
    "rising steps, each with the settings that held until then, as in 24:contrast=0.5;noise=1 60:stimulus=plaid",
  parse: (text) => (readChanges(text) ? text : undefined),
};

/** A part of a chain under one set of settings. It starts after `from` steps. */
export type Segment = { from: number; settings: Settings };

/** A chain's segments in order. A record that runs past the chain's end belongs to another chain, and is ignored. */
export function segmentsOf(present: Settings, record: string, steps: number): Segment[] {
  const changes = readChanges(record) ?? [];
  const segments = [{ from: 0, settings: present }];
  if (changes.some(({ step }) => step > steps)) return segments;
  for (const { step, before } of changes.reverse()) {
    segments[0].from = step;
    segments.unshift({ from: 0, settings: { ...segments[0].settings, ...before } });
  }
  return segments;
}
