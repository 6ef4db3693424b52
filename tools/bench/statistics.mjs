// Summaries of measurements.

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
