/** The results of `patchprior evaluate`, and the ways that they are written and charted. */
import type { PriorKind } from "../../engine/index.ts";
import results from "../../models/evaluation.json";
import type { Axis, Series } from "../../ui/chart/chart.ts";
import { message } from "../../ui/controls.ts";

export type Score = { mean: number; error: number };

export type Result = {
  kind: PriorKind;
  exact: boolean;
  bits: Score;
  psnr: Score;
  /** Differences from the GMM's scores on the same patches. */
  bitsFromGmm: Score;
  psnrFromGmm: Score;
  annealing: { steps: number; particles: number } | null;
  solvers: { lasso: Score; gradientAscent: Score } | null;
};

/** The estimated likelihood of a few patches. For `bits` annealing starts from a fit to each patch, not from the prior. */
export type Estimates = { steps: number; particles: number; bits: Score; each: number[]; fromPrior: Score };

/** The scores of mixtures with more and more components, at one patch size. */
export type ComponentScores = {
  side: number;
  patches: number;
  steps: number;
  batch: number;
  points: { components: number; bits: Score; psnr: Score; psnrOfMean: Score }[];
};

type Evaluation = {
  sigma: number;
  comparison: { side: number; patches: number; noisyPsnr: number; models: Result[] }[];
  /** The slower experiments are run only on request. */
  components?: ComponentScores[];
  convergence?: { side: number; points: Estimates[]; byParticles: Estimates[] };
  validation?: { side: number; exact: number; estimated: number }[];
};

export const evaluation = results as Evaluation;

export const measures = {
  bits: { label: "Log likelihood", unit: "bits/pixel" },
  psnr: { label: "Patch PSNR", unit: "dB" },
  psnrOfMean: { label: "Patch PSNR", unit: "dB" },
} satisfies Record<string, Axis>;

export function comparisonAt(side: number) {
  return evaluation.comparison.find((comparison) => comparison.side === side);
}

export const notEvaluated = () =>
  message({ text: "These results are missing from this build. Run “patchprior evaluate” to make them." });

export function withErrors(scores: readonly Score[]): Pick<Series, "y" | "error"> {
  return { y: scores.map(({ mean }) => mean), error: scores.map(({ error }) => error) };
}

export const plusMinus = ({ mean, error }: Score): string => `${mean.toFixed(2)} ± ${error.toFixed(2)}`;
