/** One run of EM, which can be moved to any step. The training view and the views that explore its result share it. */
import { loadPrior, type Prior, type Training, trainMixture } from "../../engine/index.ts";
import type { GreyPhoto } from "../shared/grey-photo.ts";

export type Destination = { photo: GreyPhoto; count: number; seed: number; steps: number };

/** Called on the way, after each step but the last. It may throw, to give up. */
type Pause = (training: Training) => Promise<void>;

export const trainingSide = 8;

const isSameRun = (one: Destination, other: Destination) =>
  one.photo === other.photo && one.count === other.count && one.seed === other.seed;

export class Trainer {
  #run?: Destination & { training: Training };
  #explored?: Destination & { prior: Prior };
  #turn: Promise<unknown> = Promise.resolve();

  /** Brings the training to `destination`, and reads it there. Calls run one after another. */
  reach<Result>(
    destination: Destination,
    read: (training: Training) => Promise<Result>,
    pause?: Pause,
  ): Promise<Result> {
    const result = this.#turn.then(async () => read(await this.#travel(destination, pause)));
    this.#turn = result.catch((error) => {
      // The worker may have died, so the next call starts a new run.
      if (error?.name !== "AbortError") this.#run = undefined;
    });
    return result;
  }

  /** The mixture at `destination`, as a prior. */
  async prior(destination: Destination, pause: Pause): Promise<Prior> {
    const known = this.#explored;
    if (known && isSameRun(known, destination) && known.steps === destination.steps) return known.prior;
    const prior = await loadPrior(await this.reach(destination, (training) => training.save(), pause));
    this.#explored = { ...destination, prior };
    return prior;
  }

  async #travel(destination: Destination, pause?: Pause): Promise<Training> {
    const { photo, count, seed, steps } = destination;
    if (!this.#run || !isSameRun(this.#run, destination)) {
      const training = await trainMixture(photo, { components: count, side: trainingSide, seed });
      this.#run = { ...destination, steps: 0, training };
    }
    const run = this.#run;
    if (run.steps > steps) {
      await run.training.restart();
      run.steps = 0;
    }
    while (run.steps < steps) {
      run.steps = (await run.training.step()).steps;
      if (run.steps < steps) await pause?.(run.training);
    }
    return run.training;
  }
}
