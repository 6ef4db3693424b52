// The Component Scale Mixture of Bányai and Orbán: chains that sample its explanations of a stimulus.

import { loadModel } from "../assets.ts";
import { bytes, check, checkOptions, copyOf, oneOf, type Rule, whole } from "../checks.ts";
import { resident } from "../workers/engines.ts";

export interface State {
  /** The membrane potential of each cell. */
  v: Float32Array;
  /** The strength of each component. */
  g: Float32Array;
  /** The contrast. */
  z: number;
  /** What the latest step drew: "v", "g1" to "g10" (`g[0]` to `g[9]`) or "z" for Gibbs, and "all" for HMC. */
  updated: string;
  /** The steps taken so far. */
  steps: number;
}

export interface Chain {
  /** Gibbs: one conditional update, in the order v, each g_k, z. HMC: one sweep. */
  step(): Promise<State>;
  /** Updates every variable once. */
  sweep(): Promise<State>;
  /** Changes the stimulus. The chain jumps to suit it, and runs on from there. */
  show(stimulus: Float32Array): Promise<State>;
  /** Goes back to a state that this chain returned. On the same stimulus, the same steps follow again. */
  restore(state: State): Promise<void>;
  /** The picture `z A v` that the present state stands for. */
  percept(): Promise<Float32Array>;
}

/** Where a cell's filter lies, in pixels from the top left one, and the stripes that it prefers. */
export interface Cell {
  x: number;
  y: number;
  /** The RMS distance of its energy from the centre. */
  radius: number;
  /** In degrees anticlockwise from horizontal, cycles per pixel, and radians. */
  orientation: number;
  frequency: number;
  phase: number;
  /** 1 if all its energy has one orientation, and 0 if none is preferred. */
  selectivity: number;
}

export interface StimulusOptions {
  /** In degrees anticlockwise; default 0, where stripes are horizontal and a picture is upright. */
  orientation?: number;
  /** Default 1. */
  contrast?: number;
}

/** A stimulus is 24 by 24 whitened pixels. Its contrast is their RMS, about 1 for the average training patch. */
export interface Csm {
  /** One seed always gives the same chain; without a seed it is fresh. The default method is "gibbs". */
  chain(stimulus: Float32Array, options?: { seed?: number; method?: "gibbs" | "hmc" }): Promise<Chain>;
  /** Makes a pattern, or whitens the middle of a square of grey values from 0 to 1. */
  stimulus(
    pattern: "grating" | "plaid" | "contour" | Float32Array,
    options?: StimulusOptions,
  ): Promise<Float32Array>;
  cells(): Promise<Cell[]>;
  /** How many independent draws a trace of one variable is worth. */
  effectiveSampleSize(trace: Float32Array): Promise<number>;
}

const [isNamed, names] = oneOf("grating", "plaid", "contour");
const patterns: Rule = [
  (value) => isNamed(value) || value instanceof Float32Array,
  `${names} or a Float32Array`,
];
const stimulusRules: Record<keyof StimulusOptions, Rule> = {
  orientation: [(value) => typeof value === "number" && Math.abs(value) <= 360, "a number from -360 to 360"],
  contrast: [
    (value) => typeof value === "number" && value >= 0 && value <= 1e6,
    "a number from 0 to 1000000",
  ],
};

/** Loads the bundled model, or the bytes of one made by `patchprior train csm`. It runs in a worker. */
export async function loadCsm(model?: Uint8Array): Promise<Csm> {
  if (model !== undefined) check("The model", model, bytes);
  const file = model ? new Uint8Array(model) : await loadModel("csm");
  const open = resident((services) => services.openCsm(file));
  await open();
  return {
    async chain(stimulus, options = {}) {
      const copy = copyOf("stimulus", stimulus);
      checkOptions(options, { seed: whole, method: oneOf("gibbs", "hmc") });
      const { method = "gibbs", seed } = options;
      const chain = await (await open()).chain(copy, method, seed);
      return {
        step: () => chain.step(),
        sweep: () => chain.sweep(),
        show: async (stimulus) => chain.show(copyOf("stimulus", stimulus)),
        restore: (state) => chain.restore(state),
        percept: () => chain.percept(),
      };
    },

    async stimulus(source, options = {}) {
      check("pattern", source, patterns);
      checkOptions(options, stimulusRules);
      const { orientation = 0, contrast = 1 } = options;
      const pattern = typeof source === "string" ? source : { picture: source.slice() };
      return (await open()).stimulus({ pattern, orientation, contrast });
    },

    cells: async () => (await open()).cells(),

    async effectiveSampleSize(trace) {
      const copy = copyOf("trace", trace);
      if (!copy.every(Number.isFinite)) throw new RangeError("The trace holds NaN or infinity.");
      return (await open()).effectiveSampleSize(copy);
    },
  };
}
