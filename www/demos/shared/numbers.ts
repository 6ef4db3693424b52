/** Small sums, and numbers as the figures write them. */

export const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]) => sum(values) / values.length;

/** The least multiple of `step` that is not below `value`. */
export const roundUp = (value: number, step: number) => step * Math.ceil(value / step);

/** With a true minus sign, which a value that rounds to zero does not get. */
export function fixed(value: number, digits = 0): string {
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) > 0 ? `−${text}` : text;
}

/** A share as a percentage, with one decimal place if it is under a tenth. */
export const percentage = (share: number) => `${fixed(100 * share, Math.abs(share) < 0.1 ? 1 : 0)}%`;

/** A share as a percentage with two significant digits, for weights that span orders of magnitude. */
export const percent = new Intl.NumberFormat("en-GB", { style: "percent", maximumSignificantDigits: 2 })
  .format;

export const thousands = (count: number) => count.toLocaleString("en-GB");

/** As in "1 step" and "2 steps". */
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A range for an axis, with ends at multiples of `step`. It has room for round ticks even if the values are equal. */
export function roundedRange(values: readonly number[], step: number): [number, number] {
  return [step * Math.floor(Math.min(...values) / step), step * (Math.floor(Math.max(...values) / step) + 1)];
}
