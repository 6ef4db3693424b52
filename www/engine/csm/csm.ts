// The Component Scale Mixture of Bányai and Orbán: chains that sample its explanations of a stimulus.

import type { Cell, History, Portrait } from "#wasm/engine";
import { loadModel } from "../assets.ts";
import {
  between,
  bytes,
  check,
  checkOptions,
  copyOf,
  either,
  flag,
  floats,
  index,
  oneOf,
  type Rule,
  whole,
} from "../checks.ts";
import { deferred } from "../workers/connection.ts";
import { type LoadOptions, place, wantsOwnWorker } from "../workers/placement.ts";
import { type Chain, type ChainOptions, startChain } from "./chain.ts";
import { type Experiments, experimentsOn } from "./experiments.ts";

export interface StimulusOptions {
  /** In degrees anticlockwise; default 0, where stripes are horizontal and a picture is upright. */
  orientation?: number;
  /** Default 1. */
  contrast?: number;
  /** The variance of noise to add to each pixel, once the contrast is set; default 0. */
  noise?: number;
  /** Of that noise; default 1. */
  seed?: number;
}

const patternNames = ["grating", "plaid", "line", "contour", "crossed"] as const;

/** A stimulus is 24 by 24 whitened pixels. Its contrast is their RMS, about 1 for the average training patch. */
export interface Csm {
  chain(stimulus: Float32Array, options?: ChainOptions): Promise<Chain>;
  /** Makes a pattern, or whitens the middle of a square of grey values from 0 to 1. */
  stimulus(
    pattern: (typeof patternNames)[number] | Float32Array,
    options?: StimulusOptions,
  ): Promise<Float32Array>;
  /** Where each cell's filter lies, and the stripes that it prefers. */
  cells(): Promise<Cell[]>;
  /** The cells' filters, the columns of `A`, as pictures one after another. */
  filters(): Promise<Float32Array>;
  /** The picture `A v` that these potentials stand for. */
  picture(v: Float32Array): Promise<Float32Array>;
  /** What each component expects. `withControl` adds the control's one component at the end. The seed is 1 by default. */
  components(options?: { seed?: number; withControl?: boolean }): Promise<Portrait[]>;
  /** A component's covariance between the cells, `C_k`, row by row. */
  covariance(component: number): Promise<Float32Array>;
  /** What was recorded while the model learned. */
  history(): Promise<History>;
  readonly experiments: Experiments;
  /** How many independent draws a trace of one variable is worth. */
  effectiveSampleSize(trace: Float32Array): Promise<number>;
  /** Ends the model's own worker, if it has one, and with it its chains. The next call starts another. */
  close(): void;
}

const patterns = either(oneOf(...patternNames), floats);
const stimulusRules: Record<keyof StimulusOptions, Rule> = {
  orientation: between(-360, 360),
  contrast: between(0, 1e6),
  noise: between(0, 1000),
  seed: whole,
};

/**
 * Loads the paper's ten components, or "contours" with its many thin ones, or the bytes of a model made by
 * `patchprior train csm`. It runs in a worker.
 */
export async function loadCsm(model?: "contours" | Uint8Array, options: LoadOptions = {}): Promise<Csm> {
  if (model !== undefined) check("The model", model, either(oneOf("contours"), bytes));
  const ownWorker = wantsOwnWorker(options);
  const file = model instanceof Uint8Array ? new Uint8Array(model) : await loadModel(model ?? "csm");
  const { open, close } = await place((services) => services.openCsm(file), ownWorker);
  const csm = deferred(open);
  return {
    chain: (stimulus, options = {}) => startChain(csm, stimulus, options),

    async stimulus(source, options = {}) {
      check("pattern", source, patterns);
      checkOptions(options, stimulusRules);
      const { orientation = 0, contrast = 1, noise = 0, seed = 1 } = options;
      const pattern = typeof source === "string" ? source : { picture: source.slice() };
      return csm.stimulus({ pattern, orientation, contrast }, noise, seed);
    },

    cells: () => csm.cells(),
    filters: () => csm.filters(),
    picture: async (v) => csm.picture(finiteCopyOf("v", v)),

    async components(options = {}) {
      checkOptions(options, { seed: whole, withControl: flag });
      const { seed = 1, withControl } = options;
      const portraits = await csm.portraits(seed);
      return withControl ? portraits : portraits.slice(0, -1);
    },

    async covariance(component) {
      check("component", component, index);
      return csm.covariance(component);
    },

    history: () => csm.history(),
    experiments: experimentsOn(csm),
    effectiveSampleSize: async (trace) => csm.effectiveSampleSize(finiteCopyOf("trace", trace)),
    close,
  };
}

function finiteCopyOf(name: string, values: Float32Array): Float32Array {
  const copy = copyOf(name, values);
  if (!copy.every(Number.isFinite)) throw new RangeError(`The ${name} holds NaN or infinity.`);
  return copy;
}
