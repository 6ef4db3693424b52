// Checking the arguments of the public functions, at the edge.

import { moved } from "./workers/connection.ts";

/** A test of one value, and what it asks for in words. */
export type Rule = readonly [accepts: (value: unknown) => boolean, wanted: string];

export const oneOf = (...choices: unknown[]): Rule => [
  (value) => choices.includes(value),
  choices.map(describe).join(" or "),
];
export const either = (...rules: Rule[]): Rule => [
  (value) => rules.some(([accepts]) => accepts(value)),
  rules.map(([, wanted]) => wanted).join(" or "),
];
export const between = (least: number, most: number): Rule => [
  (value) => typeof value === "number" && value >= least && value <= most,
  `a number from ${least} to ${most}`,
];
export const wholeBetween = (least: number, most: number, range = ` from ${least} to ${most}`): Rule => [
  (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
  `a whole number${range}`,
];

/** A larger number would wrap around when it is passed to wasm. */
const largestIndex = 2 ** 31 - 1;
export const index = wholeBetween(0, largestIndex);
export const count = wholeBetween(1, largestIndex, ", 1 or more");
export const whole = wholeBetween(0, Number.MAX_SAFE_INTEGER, ", 0 or more");
export const flag = oneOf(true, false);
export const number: Rule = [(value) => typeof value === "number", "a number"];
export const finite: Rule = [Number.isFinite, "a finite number"];
export const object: Rule = [(value) => typeof value === "object" && value !== null, "an object"];
export const bytes: Rule = [(value) => value instanceof Uint8Array, "a Uint8Array"];
export const floats: Rule = [(value) => value instanceof Float32Array, "a Float32Array"];
export const blob: Rule = [(value) => value instanceof Blob, "a Blob"];

export function check(name: string, value: unknown, [accepts, wanted]: Rule): void {
  if (isDetached(value)) {
    throw new TypeError(
      `${name} is a detached array: its buffer was transferred elsewhere. Transfer a copy instead.`,
    );
  }
  if (!accepts(value)) throw new TypeError(`${name} must be ${wanted}, but it is ${describe(value)}.`);
}

/** Refuses an unknown option too, since a misspelt one would silently do nothing. */
export function checkOptions(options: object, rules: Record<string, Rule>): void {
  check("options", options, object);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`There is no option "${name}". The options are ${Object.keys(rules).join(", ")}.`);
    }
    if (value !== undefined) check(name, value, rules[name]);
  }
}

/** A checked copy to send to a worker. Make it before any waiting, so that the caller may reuse the array at once. */
export function copyOf(name: string, values: Float32Array): Float32Array {
  check(name, values, floats);
  return moved(values.slice());
}

function describe(value: unknown): string {
  if (typeof value === "string") return `"${value}"`;
  if (Object(value) !== value) return String(value);
  const type = Object.getPrototypeOf(value)?.constructor?.name;
  return type ? `of type ${type}` : "an object with no prototype";
}

/** Node 20 has no `ArrayBuffer.detached`, but no view can be made of such a buffer. */
function isDetached(value: unknown): boolean {
  if (!ArrayBuffer.isView(value) || value.buffer.byteLength > 0) return false;
  try {
    new Uint8Array(value.buffer);
    return false;
  } catch {
    return true;
  }
}
