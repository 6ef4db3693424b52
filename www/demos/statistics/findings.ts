/** The sentences that report each test and Bayes' rule. Their wording is chosen from the numbers. */
import type { Statistics } from "../../engine/index.ts";
import { fixed } from "../shared/numbers.ts";

type Test = {
  /** What the number is, as the start of a sentence. */
  label: string;
  read(statistics: Statistics): number;
  write(value: number): string;
  /** How far a prior's number lies above the photo's. Up to a distance of 1, they count as close. */
  distance(prior: number, photo: number): number;
};

/** Numbers that span orders of magnitude match within a factor of 1.5. Adding 1 lets a count be zero. */
const byRatio = (prior: number, photo: number) => Math.log((prior + 1) / (photo + 1)) / Math.log(1.5);
/** Numbers between 0 and 1 match within 0.1. */
const byDifference = (prior: number, photo: number) => (prior - photo) / 0.1;
/** From this distance on, a prior is said to be far off. */
const far = 3;

export const tests = {
  neighbours: {
    label: "The correlation of neighbouring pixels",
    read: ({ neighbours }) => neighbours.correlation,
    write: (value) => fixed(value, 2),
    distance: byDifference,
  },
  spectrum: {
    label: "The power of the broadest stripes, divided by that of the finest",
    read: ({ spectrum: { power } }) => (power[0] > 0 ? power[0] / power[power.length - 1] : 0),
    write: (value) => (value > 1e6 ? "over a million" : `×${fixed(value)}`),
    distance: byRatio,
  },
  tails: {
    label: "How many of 1,000 responses exceed 4 standard deviations",
    read: ({ tails }) => 1000 * tails.outliers,
    write: (value) => fixed(value),
    distance: byRatio,
  },
  bowtie: {
    label: "The bow tie’s height at its ends, divided by that in its middle",
    read: ({ bowTie }) => bowTie.widening,
    write: (value) => `×${fixed(value, 1)}`,
    distance: byRatio,
  },
  edges: {
    label: "The mean edge score of the strong patches",
    read: ({ edges }) => edges.coherence,
    write: (value) => fixed(value, 2),
    distance: byDifference,
  },
} satisfies Record<string, Test>;

export type TestName = keyof typeof tests;

export function verdict(test: TestName, photo: Statistics, prior: Statistics): string {
  const { read, distance } = tests[test];
  const off = distance(read(prior), read(photo));
  if (Math.abs(off) <= 1) return "The prior comes close to this photo.";
  return `The prior’s number is ${Math.abs(off) > far ? "far " : ""}too ${off > 0 ? "high" : "low"} for this photo.`;
}

/** The pairs are in grey levels. */
export function bayesFinding(noisy: readonly number[], estimate: readonly number[]): string {
  const [seen, kept] = [noisy, estimate].map(([first, second]) => Math.round(second) - Math.round(first));
  if (seen === 0) return `The noisy pixels are equal, and the estimate’s differ by ${Math.abs(kept)}.`;
  const change = `A difference of ${Math.abs(seen)} becomes ${fixed(Math.sign(seen) * kept)}.`;
  return kept / seen > 0.5
    ? `${change} Most of it stays: this prior takes it for an edge.`
    : `${change} Half or more of it goes: this prior puts that down to noise.`;
}
