/** Values that a figure computes in the background from its state, asked for afresh each time that it draws. */

export type Work<T> = {
  signal: AbortSignal;
  /** Shows a result so far. Work that does this counts as long: the figure is ready without it. */
  report(value: T): void;
};

type Host = {
  run(name: string, task: (signal: AbortSignal) => Promise<void>): Promise<void>;
  running(name: string): boolean;
  cancel(name: string): void;
  redraw(): void;
};

type Slot = {
  inputs?: readonly unknown[];
  value?: unknown;
  /** Whether `value` is the final one for `inputs`. */
  current?: boolean;
  shown?: Promise<unknown>;
  settled?: Promise<unknown>;
};

export class Derivations {
  readonly #host: Host;
  readonly #slots = new Map<string, Slot>();
  readonly #wanted = new Set<string>();

  constructor(host: Host) {
    this.#host = host;
  }

  /** The latest value called `name`, which may lag behind: `compute` runs again whenever `inputs` differ. */
  get<T>(name: string, inputs: readonly unknown[], compute: (work: Work<T>) => Promise<T>): T | undefined {
    const slot = this.#slots.get(name) ?? {};
    this.#slots.set(name, slot);
    this.#wanted.add(name);
    if (!slot.inputs?.every((input, index) => input === inputs[index]))
      this.#start(name, slot, inputs, compute);
    return slot.value as T | undefined;
  }

  get busy(): boolean {
    return [...this.#slots.keys()].some((name) => this.#host.running(name));
  }

  /** Whether the value called `name` is the final one for the inputs last given. */
  isCurrent(name: string): boolean {
    return this.#slots.get(name)?.current === true;
  }

  /** Draws with `render`, then stops the work that it no longer asked for. */
  during<Result>(render: () => Result): Result {
    this.#wanted.clear();
    const result = render();
    for (const [name, { inputs, current }] of this.#slots) {
      if (this.#wanted.has(name) || current || !inputs) continue;
      this.#host.cancel(name);
      this.forget(name);
    }
    return result;
  }

  /** Makes the next request for `name` start again. */
  forget(name: string): void {
    const slot = this.#slots.get(name);
    if (slot) slot.inputs = undefined;
    this.#host.redraw();
  }

  /** Resolves once everything that `render` asks for has something to show, or has failed. */
  async prepare(render: () => unknown): Promise<void> {
    for (let known = -1; known < this.#slots.size; ) {
      known = this.#slots.size;
      this.during(render);
      await Promise.all([...this.#slots.values()].map(({ shown }) => shown));
    }
  }

  #start<T>(name: string, slot: Slot, inputs: readonly unknown[], compute: (work: Work<T>) => Promise<T>) {
    const previous = slot.settled;
    slot.inputs = inputs;
    slot.current = false;
    slot.shown = new Promise<void>((show) => {
      slot.settled = this.#host.run(name, async (signal) => {
        // One at a time, so that a dragged control skips values instead of queueing them in the worker.
        await previous;
        if (signal.aborted || slot.inputs !== inputs) return;
        const report = (value: T) => {
          slot.value = value;
          this.#host.redraw();
          show();
        };
        report(await compute({ signal, report }));
        slot.current = slot.inputs === inputs;
      });
      slot.settled.then(() => show());
    });
  }
}
