// Sums over lists of numbers, and comparing a number with what it should be.

import assert from "node:assert/strict";

export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const variance = (values, centre = mean(values)) => mean(values.map((value) => (value - centre) ** 2));
export const deviation = (values) => Math.sqrt(variance(values));
export const dot = (left, right) => left.reduce((total, value, index) => total + value * right[index], 0);

export function assertNear(value, expected, tolerance, label = "The value") {
  const isNear = Math.abs(value - expected) <= tolerance;
  assert.ok(isNear, `${label}: ${value} is not within ${tolerance} of ${expected}`);
}
