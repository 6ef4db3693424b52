// A chain that samples the Component Scale Mixture's explanations of one stimulus.

import type { Conditional, Csm, Expectation, Method, Start, ChainState as State } from "#wasm/engine";
import {
  between,
  bytes,
  check,
  checkOptions,
  copyOf,
  flag,
  index,
  number,
  oneOf,
  type Rule,
  whole,
} from "../checks.ts";
import type { Remote } from "../workers/engines.ts";

/** How a stimulus is seen. */
export interface Viewing {
  /** One for each pixel. Where it is 1 the pixel's value is ignored, as behind an occluder. */
  hidden?: Uint8Array;
  /** The variance of the noise that the model expects on each pixel. The bundled models' own is 0.25. */
  noise?: number;
}

/** Strengths to hold, by their index in `g`: `{ 7: 0.5 }`. */
export type Clamps = Record<number, number>;

export interface ChainOptions extends Viewing {
  /** One seed always gives the same chain; without a seed it is fresh. */
  seed?: number;
  /** The default is "gibbs". */
  method?: Method;
  /** "posterior", the default, starts at an approximate draw from the posterior. "prior" ignores the stimulus. */
  start?: Start;
  clamp?: Clamps;
  /** Samples the control, a Gaussian scale mixture with the same filters. */
  control?: boolean;
}

export interface Chain {
  /** Where the chain is now. */
  state(): Promise<State>;
  /** Gibbs: one conditional update, in the order v, each g_k, z; with thin components, v, all of g, z. HMC: one sweep. */
  step(): Promise<State>;
  /** Updates every variable once. */
  sweep(): Promise<State>;
  /**
   * Changes the stimulus, and with it how it is seen. The chain jumps to a state that suits it. With `jump: false` it
   * stays where it is, and follows by its own steps.
   */
  show(stimulus: Float32Array, options?: Viewing & { jump?: boolean }): Promise<State>;
  /** Holds these strengths and frees the others. The cells are drawn again to suit. */
  clamp(strengths: Clamps): Promise<State>;
  /** Goes back to a state that this chain returned. On the same stimulus and clamps, the same steps follow again. */
  restore(state: State): Promise<void>;
  /** The picture `z A v` that the present state stands for. */
  percept(): Promise<Float32Array>;
  /** That picture averaged exactly over `v`, and each component's part in it. */
  expectation(): Promise<Expectation>;
  /** The density that the latest step drew from. For `v`, and for HMC, it is that of one cell, by default the first. */
  conditional(cell?: number): Promise<Conditional>;
}

const clamps: Rule = [
  (value) => Object.prototype.toString.call(value) === "[object Object]",
  "an object that gives components their strengths, such as { 7: 0.5 }",
];
const viewingRules: Record<keyof Viewing, Rule> = { hidden: bytes, noise: between(0.001, 1000) };
const chainRules: Record<keyof ChainOptions, Rule> = {
  seed: whole,
  method: oneOf("gibbs", "hmc"),
  ...viewingRules,
  start: oneOf("posterior", "prior"),
  clamp: clamps,
  control: flag,
};

function entriesOf(strengths: Clamps): [number, number][] {
  return Object.entries(strengths).map(([name, strength]) => {
    check("A clamped component", /^\d+$/.test(name) ? Number(name) : name, index);
    check("A clamped strength", strength, number);
    return [Number(name), strength];
  });
}

/** Copies, so that the caller may reuse its arrays at once. */
function observationOf(stimulus: Float32Array, { hidden, noise }: Viewing) {
  return [copyOf("stimulus", stimulus), hidden && new Uint8Array(hidden), noise] as const;
}

export async function startChain(
  csm: Remote<Csm>,
  stimulus: Float32Array,
  options: ChainOptions,
): Promise<Chain> {
  checkOptions(options, chainRules);
  const { method = "gibbs", seed, start = "posterior", clamp = {}, control = false } = options;
  const setup = { method, start, clamps: entriesOf(clamp), control };
  const chain = await csm.chain(...observationOf(stimulus, options), setup, seed);
  return {
    state: () => chain.state(),
    step: () => chain.step(),
    sweep: () => chain.sweep(),
    async show(stimulus, options = {}) {
      checkOptions(options, { ...viewingRules, jump: flag });
      return chain.show(...observationOf(stimulus, options), options.jump ?? true);
    },
    async clamp(strengths) {
      check("strengths", strengths, clamps);
      return chain.clamp(entriesOf(strengths));
    },
    restore: (state) => chain.restore(state),
    percept: () => chain.percept(),
    expectation: () => chain.expectation(),
    async conditional(cell = 0) {
      check("cell", cell, index);
      return chain.conditional(cell);
    },
  };
}
