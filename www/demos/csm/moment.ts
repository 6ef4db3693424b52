/** Everything that the sampler's panels draw: a chain at one step, and its history. */
import type { Clamps, Conditional, Method, Start, State } from "../../engine/index.ts";
import { componentCount } from "./sizes.ts";

export type Moment = {
  method: Method;
  start: Start;
  clamps: Clamps;
  state: State;
  /** The state at the start, after each step and after each change. */
  history: readonly State[];
  /** The history from the latest change on. */
  recent: readonly State[];
  /** The state at the end of each recent sweep. */
  sweeps: readonly State[];
  /** How many independent draws of z those sweeps are worth. */
  effectiveSize: number;
  stimulus: Float32Array;
  percept: Float32Array;
  /** The mean of the sweeps' percepts. Before the first has ended, it is the present one. */
  mean: Float32Array;
  conditional?: Conditional;
};

/** Whether a state results from a new stimulus ("jump") or a held strength ("clamp"), and not from a step. */
export const isChange = ({ updated }: State) => updated === "jump" || updated === "clamp";

/** A Gibbs sweep draws v, each g and z in turn. HMC moves them all in one step. */
export const stepsPerSweep = (method: Method) => (method === "gibbs" ? componentCount + 2 : 1);

/** Whether a Gibbs chain that has taken so many steps is among the updates of g, with some done and some to come. */
export function isAmongStrengths(steps: number): boolean {
  const turn = steps % stepsPerSweep("gibbs");
  return turn > 1 && turn <= componentCount;
}
