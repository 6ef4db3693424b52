// The public interface of the npm package, the same in a browser and in Node. The figures use nothing else.

export type {
  Cell,
  ChainState as State,
  Completion,
  Component,
  Conditional,
  Contour,
  Contours,
  CorrelationResults,
  DiffusionLevel,
  Ellipse,
  Expectation,
  Explanation,
  History,
  Method,
  OnsetReport,
  Orientation,
  PairFit,
  PairPosterior,
  Portrait,
  Rebuilt,
  RestorePrior,
  Schedule as Annealing,
  Snapshot,
  Start,
  Statistics,
  Summary,
  TrialEstimate,
  Tuning,
  Variability,
} from "#wasm/engine";
export type { Chain, ChainOptions, Clamps, Viewing } from "./csm/chain.ts";
export { type Csm, loadCsm, type StimulusOptions } from "./csm/csm.ts";
export type { Experiments, OnsetOptions, TrialOptions } from "./csm/experiments.ts";
export * from "./denoiser.ts";
export { type PriorKind, priorKinds } from "./priors/kinds.ts";
export { fallenLeaves, type LeavesOptions } from "./priors/leaves.ts";
export {
  addNoise,
  cutPatches,
  type PatchOptions,
  psnr,
  removeMeans,
  sortByContrast,
} from "./priors/pixels.ts";
export { diffusionSteps, hasPrior, loadPrior, type Prior } from "./priors/prior.ts";
export { type Training, type TrainingOptions, trainMixture } from "./priors/training.ts";
export { addBlur, type Kernel } from "./restore/kernel.ts";
export { type RestoreOptions, restore } from "./restore/restore.ts";
export {
  denoisePairs,
  fitPairs,
  pairPosterior,
  pixelPairs,
} from "./statistics/pairs.ts";
export { type StatisticsOptions, statisticsOf } from "./statistics/statistics.ts";
export type { LoadOptions } from "./workers/placement.ts";
