/** One chain and every state that it has been through, so that it can be sent to any step. */
import type { Chain, ChainState, Conditional, Method, Stimulus } from "#wasm/engine";
import type { Remote } from "../../../engine/workers/engines.ts";
import { componentCount } from "../fields.ts";
import { sharedModel } from "../model.ts";

export type Destination = {
  stimulus: Stimulus;
  method: Method;
  seed: number;
  steps: number;
  /** The cell whose conditional is wanted, from 0. Left out, none is computed. */
  cell?: number;
};

/** All that the sampler view draws. */
export type Moment = {
  method: Method;
  state: ChainState;
  /** The state one step earlier, unless the chain has just started or jumped. */
  before?: ChainState;
  /** The state at the start and after each step, and the steps at which the stimulus changed. */
  history: readonly ChainState[];
  jumps: readonly number[];
  stimulus: Float32Array;
  percept: Float32Array;
  conditional?: Conditional;
  /** The sweeps since the stimulus last changed, and how many independent draws of z they are worth. */
  sweeps: readonly ChainState[];
  effectiveSize: number;
};

export const stepsPerSweep = (method: Method) => (method === "gibbs" ? componentCount + 2 : 1);

type Open = Omit<Destination, "steps" | "cell"> & { chain: Remote<Chain>; pixels: Float32Array };

export class Run {
  #open?: Open;
  #history: ChainState[] = [];
  #jumps: number[] = [];

  /** The step that Back stops at: earlier ones saw another stimulus. */
  get earliest(): number {
    return this.#jumps.at(-1) ?? 0;
  }

  /** Moves towards `destination`, by a few sweeps at most. One call at a time. */
  async approach(destination: Destination): Promise<Moment> {
    try {
      const open = await this.#prepare(destination);
      await this.#travel(open, destination.steps);
      return await this.#describe(open, destination);
    } catch (error) {
      // The chain may have gone with its worker.
      this.#open = undefined;
      throw error;
    }
  }

  async #prepare({ stimulus, method, seed, steps }: Destination): Promise<Open> {
    const old = this.#open;
    const continues = old?.method === method && old.seed === seed && steps >= this.earliest;
    if (continues && old.stimulus === stimulus) return old;
    const model = await sharedModel();
    const pixels = await model.stimulus(stimulus);
    const reached = this.#history.length - 1;
    if (continues && steps >= reached && reached > 0) {
      this.#history[reached] = await old.chain.show(pixels);
      if (this.earliest < reached) this.#jumps.push(reached);
      this.#open = { ...old, stimulus, pixels };
    } else {
      await old?.chain.free();
      this.#open = { stimulus, method, seed, pixels, chain: await model.chain(pixels, method, seed) };
      [this.#history, this.#jumps] = [[await this.#open.chain.state()], []];
    }
    return this.#open;
  }

  async #travel({ chain, method }: Open, steps: number): Promise<void> {
    const ahead = steps + 1 - this.#history.length;
    if (ahead < 0) {
      this.#history.length = steps + 1;
      return chain.restore(this.#history[steps]);
    }
    const length = Math.min(ahead, 4 * stepsPerSweep(method));
    for (const state of await Promise.all(Array.from({ length }, () => chain.step()))) {
      // Most steps leave the cells alone, and can share their memory.
      if (state.updated !== "v" && method === "gibbs") state.v = this.#history[state.steps - 1].v;
      this.#history.push(state);
    }
  }

  async #describe({ chain, method, pixels }: Open, { steps, cell }: Destination): Promise<Moment> {
    const history = [...this.#history];
    const state = history[history.length - 1];
    const before = state.steps > this.earliest ? history[state.steps - 1] : undefined;
    const sweeps = history.filter(
      ({ steps }) => steps > this.earliest && steps % stepsPerSweep(method) === 0,
    );
    const [percept, conditional, effectiveSize] = await Promise.all([
      chain.percept(),
      before && cell !== undefined && state.steps === steps ? chain.conditional(cell) : undefined,
      (await sharedModel()).effectiveSampleSize(Float32Array.from(sweeps, ({ z }) => z)),
    ]);
    const jumps = [...this.#jumps];
    return {
      method,
      state,
      before,
      history,
      jumps,
      stimulus: pixels,
      percept,
      conditional,
      sweeps,
      effectiveSize,
    };
  }
}
