/** A value that is computed in the background, and again whenever its inputs change. */
import type { Host } from "./host.ts";

export type Work<Value> = {
  signal: AbortSignal;
  /** Shows a result so far. The figure counts as ready once it has one, without waiting for the final result. */
  report(value: Value): void;
};

/** Inputs are compared one by one, with `===`. The task waits while any is `undefined`; use `null` for "none". */
export type Inputs = Record<string, unknown>;
export type Known<Given extends Inputs> = { [Name in keyof Given]: Exclude<Given[Name], undefined> };

type Plan<Value> = {
  inputs(): Inputs;
  compute(inputs: Inputs, work: Work<Value>): Promise<Value>;
  /** While this is false the task does nothing, and keeps a finished value for later. */
  isWanted(): boolean;
  /** What "Try again" does after a failure. */
  retry(): void;
};

export class Task<Value> {
  /** The latest value, which may belong to earlier inputs. Showing it keeps a figure steady while a slider moves. */
  latest?: Value;
  /** Resolves once the run under way has something to show, or has ended. */
  shown: Promise<void> = Promise.resolve();

  readonly #host: Host;
  readonly #plan: Plan<Value>;
  #inputs?: Inputs;
  #progress: "none" | "partial" | "done" = "none";
  /** Resolves once the latest run has ended, in any way. */
  #settled?: Promise<void>;

  constructor(host: Host, plan: Plan<Value>) {
    this.#host = host;
    this.#plan = plan;
  }

  /** The value so far for the present inputs, if there is one. */
  get value(): Value | undefined {
    return this.#progress === "none" ? undefined : this.latest;
  }

  /** Whether `value` is the final one. */
  get done(): boolean {
    return this.#progress === "done";
  }

  get running(): boolean {
    return this.#host.running(this);
  }

  /** Starts again if the inputs have changed. */
  update(): void {
    if (this.#plan.isWanted()) this.#follow(this.#plan.inputs());
    else this.suspend();
  }

  #follow(inputs: Inputs): void {
    const known = this.#inputs;
    if (known && Object.keys(inputs).every((name) => inputs[name] === known[name])) return;
    this.#inputs = inputs;
    this.#progress = "none";
    if (Object.values(inputs).includes(undefined)) this.cancel();
    else this.#start(inputs);
  }

  /** Stops until the inputs change, or until `resume`. */
  cancel(): void {
    this.#host.cancel(this);
  }

  /** Stops unfinished work until the next update. */
  suspend(): void {
    if (this.done || !this.#inputs) return;
    this.cancel();
    this.#inputs = undefined;
  }

  /** Makes the next update start again, if the work was cancelled or failed. */
  resume(): void {
    if (!this.done && !this.running) this.#inputs = undefined;
    this.#host.requestUpdate();
  }

  #start(inputs: Inputs): void {
    const previous = this.#settled;
    this.shown = new Promise((show) => {
      const work = async (signal: AbortSignal) => {
        // One at a time, so that a dragged control skips values instead of queueing them in the worker.
        await previous;
        if (signal.aborted) return;
        const report = (value: Value) => {
          this.latest = value;
          if (!signal.aborted) this.#progress = "partial";
          this.#host.requestUpdate();
          show();
        };
        report(await this.#plan.compute(inputs, { signal, report }));
        if (!signal.aborted) this.#progress = "done";
      };
      this.#settled = this.#host.run(this, work, this.#plan.retry).then(show);
    });
  }
}
