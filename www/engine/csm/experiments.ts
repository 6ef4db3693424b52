// The experiments of Bányai and Orbán's paper, as seeded measurements that take a fraction of a second each.

import type {
  Completion,
  Contour,
  Contours,
  CorrelationResults,
  Csm,
  Method,
  OnsetReport,
  OnsetSetup,
  Rebuilt,
  Trial,
  Tuning,
  Variability,
} from "#wasm/engine";
import {
  between,
  check,
  checkOptions,
  copyOf,
  flag,
  index,
  oneOf,
  type Rule,
  whole,
  wholeBetween,
} from "../checks.ts";
import type { Remote } from "../workers/engines.ts";

/** The contrast and the seed are 1 by default. With `control`, the Gaussian scale mixture is measured instead. */
export type TrialOptions = Partial<Omit<Trial, "cell">>;

/** By default the contrast is 0.6, the variance of the noise is 2, and the flags are false. */
export type OnsetOptions = TrialOptions & Partial<OnsetSetup>;

/** `cell` is an index into `cells()`. */
export interface Experiments {
  /** A cell's response to gratings at each orientation. */
  tuning(cell: number, options?: TrialOptions): Promise<Tuning>;
  /** How much the cells fluctuate while one cell's best grating is shown. */
  variability(cell: number, options?: TrialOptions): Promise<Variability>;
  /** A line through a cell, the same with a gap there, and its two pieces turned. */
  contourStimuli(cell: number, options?: Pick<TrialOptions, "contrast">): Promise<Contours>;
  /** The cell's response to each of those. `handBuilt` adds a component that is made from the line. */
  contour(cell: number, options?: TrialOptions & { handBuilt?: boolean }): Promise<Contour>;
  /** The responses, sweep by sweep, after a gapped line appears. Each `step` adds one trial, with a new line. */
  onset(options?: OnsetOptions): Promise<{ step(): Promise<OnsetReport> }>;
  /** A component's correlations between pixels, and those that its variances alone would give. */
  rebuilt(component: number, options?: Pick<TrialOptions, "control">): Promise<Rebuilt>;
  /** How much of a line the percept holds behind a bar. The seed draws the line too. The method is "hmc" by default. */
  completion(options?: TrialOptions & { method?: Method }): Promise<Completion>;
  /**
   * Noise correlations under two stimuli, in the model and its control. Left out, they are plaids at 0 and 45
   * degrees, at `contrast`. Each `step` adds sweeps to the results.
   */
  correlations(options?: Omit<TrialOptions, "control"> & { stimuli?: readonly Float32Array[] }): Promise<{
    step(sweeps: number): Promise<CorrelationResults>;
  }>;
}

const rules = { contrast: between(0, 1000), seed: whole, control: flag };
const onsetRules = { ...rules, noise: between(0.001, 1000), hidden: flag, crossed: flag, handBuilt: flag };
const pair: Rule = [(value) => Array.isArray(value) && value.length === 2, "an array of two stimuli"];

function trialOf(cell: number, options: TrialOptions, allowed: Record<string, Rule> = rules): Trial {
  check("cell", cell, index);
  checkOptions(options, allowed);
  const { contrast = 1, seed = 1, control = false } = options;
  return { cell, contrast, seed, control };
}

export function experimentsOn(csm: Remote<Csm>): Experiments {
  return {
    tuning: async (cell, options = {}) => csm.tuning(trialOf(cell, options)),
    variability: async (cell, options = {}) => csm.variability(trialOf(cell, options)),

    async contourStimuli(cell, options = {}) {
      const { contrast } = trialOf(cell, options, { contrast: rules.contrast });
      return csm.contours(cell, contrast);
    },

    async contour(cell, options = {}) {
      const trial = trialOf(cell, options, { ...rules, handBuilt: flag });
      return csm.contour(trial, options.handBuilt ?? false);
    },

    async onset(options = {}) {
      checkOptions(options, onsetRules);
      const { contrast = 0.6, noise = 2, seed = 1 } = options;
      const { control = false, hidden = false, crossed = false, handBuilt = false } = options;
      const experiment = await csm.onset({ contrast, noise, hidden, crossed, handBuilt, seed }, control);
      return { step: () => experiment.step() };
    },

    async rebuilt(component, options = {}) {
      check("component", component, index);
      checkOptions(options, { control: flag });
      return csm.rebuilt(component, options.control ?? false);
    },

    async completion(options = {}) {
      checkOptions(options, { ...rules, method: oneOf("gibbs", "hmc") });
      const { method = "hmc", contrast = 1, seed = 1, control = false } = options;
      return csm.completion(method, contrast, seed, control);
    },

    async correlations(options = {}) {
      checkOptions(options, { contrast: rules.contrast, seed: whole, stimuli: pair });
      const { contrast = 1, seed = 1 } = options;
      const given = options.stimuli?.map((stimulus) => copyOf("stimulus", stimulus));
      const plaid = (orientation: number) =>
        csm.stimulus({ pattern: "plaid", orientation, contrast }, 0, seed);
      const [first, second] = given ?? [await plaid(0), await plaid(45)];
      const experiment = await csm.correlations(first, second, seed);
      return {
        async step(sweeps) {
          check("sweeps", sweeps, wholeBetween(1, 10_000));
          return experiment.step(sweeps);
        },
      };
    },
  };
}
