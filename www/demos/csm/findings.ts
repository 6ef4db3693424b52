/** The sentence that reports each experiment. Its wording is chosen from the numbers, so it holds for any result. */
import type {
  Contour,
  CorrelationResults,
  History,
  OnsetReport,
  Rebuilt,
  TrialEstimate,
  Tuning,
  Variability,
} from "../../engine/index.ts";
import { fixed, mean, percentage, sum } from "../shared/numbers.ts";

/** Two estimates within this factor of each other differ by no more than sampling error could make them. */
const alike = 1.2;
/** A smaller change of correlation is hard to see in a scatter plot. */
const largeChange = 0.5;

function trend(from: number, to: number): string {
  const verb = to > alike * from ? "rises" : from > alike * to ? "falls" : "barely changes,";
  return `${verb} from ${from.toFixed(2)} to ${to.toFixed(2)}`;
}

/** Each list runs from a blank screen to the highest contrast. */
export function varianceFinding(highest: number, [ours, control]: Variability[][]): string {
  const change = (points: Variability[], key: "all" | "driven") =>
    trend(points[0][key], points[points.length - 1][key]);
  return `Between a blank screen and contrast ${highest}, the variance of the average cell ${change(ours, "all")}.
    In the control it ${change(control, "all")}. The variance of the driven cell ${change(ours, "driven")}.`;
}

/** Each list of curves runs from the faintest contrast to the strongest. */
export function tuningFinding(contrasts: number[], [ours, control]: Tuning[][]): string {
  const widthsOf = (curves: Tuning[]) => curves.map(({ halfWidth }) => halfWidth);
  const isSteady = (widths: number[]) => Math.max(...widths) <= alike * Math.min(...widths);
  const range = (widths: number[]) =>
    `${isSteady(widths) ? "stays" : "varies"} between ${fixed(Math.min(...widths), 1)}° and ${fixed(Math.max(...widths), 1)}°`;
  const widths = widthsOf(ours);
  const steadyFrom = widths.findIndex((_, first) => isSteady(widths.slice(first)));
  const isPartly = steadyFrom > 0 && steadyFrom < widths.length - 1;
  const partly = `From contrast ${contrasts[steadyFrom]} up it ${range(widths.slice(steadyFrom))}.`;
  const peaks = ours.map(({ responses }) => Math.max(...responses));
  return `From contrast ${contrasts[0]} to ${contrasts.at(-1)} the peak ${trend(peaks[0], peaks[peaks.length - 1])}, and the
    half-width ${range(widths)}. ${isPartly ? partly : ""} In the control it ${range(widthsOf(control))}.`;
}

/** A number with its standard error. */
export function withError({ value, error }: TrialEstimate): string {
  const digits = error < 0.05 ? 2 : 1;
  return `${fixed(value, digits)} ± ${fixed(error, digits)}`;
}

/** When one group starts to respond, for the legend. Until the driven cells can be timed, no group can be judged. */
export function latencyLabel(report: OnsetReport, group: "driven" | "component" | "gap"): string {
  const { latency } = report[group];
  if (latency) return `${withError(latency)} sweeps`;
  return report.driven.latency ? "no clear rise" : "too few trials";
}

export function onsetFinding({ driven, component, gap, lag }: OnsetReport): string {
  if (!driven.latency) return "No cells respond clearly.";
  const first = `The driven cells start to respond after ${withError(driven.latency)} sweeps.`;
  const second = component.latency
    ? `The component takes ${withError(component.latency)}.`
    : "The component does not switch on.";
  const size = `${percentage(gap.rise.value / driven.rise.value)} of the driven cells’ response`;
  if (!gap.latency || !lag)
    return `${first} ${second} The cells in the gap reach ${size}, so there is no clear response whose delay could be measured.`;
  // Two standard errors make an interval of about 95%.
  const timing =
    lag.value > 2 * lag.error
      ? `They lag behind by ${withError(lag)} sweeps`
      : `The difference, ${withError(lag)} sweeps, is no clear lag`;
  return `${first} ${second} The cells in the gap take ${withError(gap.latency)}, and reach ${size}. ${timing}.
    In monkeys the lag is about 55 ms, which the poster’s authors matched with 2 to 3 sweeps.`;
}

export function contourFinding(results: Contour[]): string {
  const [handBuilt, learned, control] = results.map(({ gapped, whole }) => percentage(gapped / whole));
  return `In the gap the cell gives ${handBuilt} of its response to the whole line with the hand-built component,
    ${learned} with the ten learned components alone, and ${control} in the control.`;
}

/** It compares the total correlations, which are what an electrode would record. */
export function correlationsFinding({ reports: [ours, control] }: CorrelationResults): string {
  const [first, second] = ours.pairs.map(({ correlation }) => correlation);
  const [controlFirst, controlSecond] = control.pairs.map(({ correlation }) => fixed(correlation, 2));
  const size = Math.abs(first - second) < largeChange ? "a small change" : "a large change";
  return `Turning the stimulus takes this pair’s correlation from ${fixed(first, 2)} to ${fixed(second, 2)}: ${size}. In
    the control it goes from ${controlFirst} to ${controlSecond}. Over all pairs, correlations change by
    ${fixed(ours.total.stimuli, 3)} on average, which is ${fixed(ours.total.stimuli / control.total.stimuli, 1)} times as
    much as in the control.`;
}

/** One pair of cells: its correlation under each component, and the mean of those. */
export type PairCorrelations = { correlations: number[]; mean: number };

export function spreadFinding(pairs: readonly PairCorrelations[]): string {
  const largest = mean(pairs.map(({ correlations }) => Math.max(...correlations.map(Math.abs))));
  const averaged = mean(pairs.map((pair) => Math.abs(pair.mean)));
  return `These pairs have correlations of size ${fixed(largest, 2)} in the component that correlates them most, and
    ${fixed(averaged, 2)} when averaged over the components.`;
}

export function rebuiltFinding({ explained }: Rebuilt): string {
  return `This component’s variances alone explain ${percentage(explained)} of its correlations between pixels.`;
}

export function mixingFinding(sweeps: number, effectiveSizes: number[]): string {
  const [gibbs, hmc] = effectiveSizes.map(Math.round);
  return `For z, ${sweeps} sweeps of Gibbs are worth about ${gibbs} independent draws, and the same number of HMC sweeps about ${hmc}.`;
}

export function learningFinding({ likelihood, controlLikelihood, advantage }: History): string {
  const lead = likelihood[likelihood.length - 1] - controlLikelihood;
  return `On the few unseen patches that the chart follows, the model ends ${lead.toFixed(1)} nats a patch above the
    control. A larger set of ${advantage.patches} gives the better estimate, ${advantage.mean.toFixed(1)} ±
    ${advantage.error.toFixed(1)}, with the model ahead on ${percentage(advantage.wins / advantage.patches)} of them.`;
}

export type Occlusion = {
  /** The whole stimulus, and the pixels of it that the model was not shown. */
  stimulus: Float32Array;
  covered: Uint8Array;
  gap: "hidden" | "blank";
  /** The means over the sweeps so far of the percept, and of each component's part in it. */
  percept: Float32Array;
  parts: Float32Array;
};

export function occlusionFinding({ stimulus, covered, gap, percept, parts }: Occlusion): string {
  if (!covered.includes(1)) return "The bar covers nothing.";
  const dotUnderBar = (left: Float32Array, right: Float32Array) =>
    sum(Array.from(covered, (flag, pixel) => flag * left[pixel] * right[pixel]));
  const place = gap === "hidden" ? "Behind the bar" : "In the blank gap";
  const coveredEnergy = dotUnderBar(stimulus, stimulus);
  // A share of next to nothing would be meaningless.
  if (coveredEnergy <= 0.02 * sum(Array.from(stimulus, (pixel) => pixel ** 2))) {
    const contrast = Math.sqrt(dotUnderBar(percept, percept) / sum(covered));
    return `${place} the stimulus has next to nothing, and the percept has a contrast of ${contrast.toFixed(2)}.`;
  }
  const share = dotUnderBar(percept, stimulus) / coveredEnergy;
  const held = `${place} the percept holds ${percentage(share)} of what ${gap === "hidden" ? "is there" : "was erased"}.`;
  if (gap === "blank" || parts.length === 1 || share < 0.1) return held;
  const largest = Math.max(...parts);
  return `${held} Component ${parts.indexOf(largest) + 1} supplies ${percentage(largest / sum(parts))} of that.`;
}
