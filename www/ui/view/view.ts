/** One tab of a figure. It owns its tasks, and hands their results to panels. */
import { html, nothing } from "lit";
import type { Citation } from "../citations.ts";
import type { Export } from "../export/menu.ts";
import type { Host } from "./host.ts";
import type { Playback } from "./playback.ts";
import { type Inputs, type Known, Task, type Work } from "./task.ts";

/** A template for each of the panels that `Labels` names. */
export type Panels<Labels> = Record<keyof Labels, unknown>;

export type ViewClass<H> = {
  new (host: H): View;
  /** The panels' names, as the `panel` attribute takes them, and their labels. */
  panels: Record<string, string>;
};

export abstract class View<H extends Host = Host, Labels = Record<string, string>> {
  readonly host: H;
  readonly #tasks: Task<unknown>[] = [];
  readonly playback?: Playback;

  constructor(host: H) {
    this.host = host;
  }

  /** A few sentences on what to look at. */
  abstract readonly explanation: string;

  /** The papers behind this view, if they are not those of its element. */
  readonly citations?: readonly Citation[];

  /** The panels, made from the state and the tasks without starting any work. One that is left out shows as loading. */
  abstract panels(): Partial<Panels<Labels>>;

  /** The panels that lead the view, above its controls. By default all of them, side by side as far as they fit. */
  layout(panels: Panels<Labels>): unknown {
    return html`<div class="columns">${Object.values(panels)}</div>`;
  }

  /** The panels that follow the controls, in a view so tall that those would otherwise be far from its picture. */
  below(_panels: Panels<Labels>): unknown {
    return nothing;
  }

  /** The layout of all the panels when presenting, which has about 1000 by 420 pixels. */
  slide(panels: Panels<Labels>): unknown {
    return [this.layout(panels), this.below(panels)];
  }

  controls(): unknown {
    return nothing;
  }

  /** The small print under the panels, which also follows any one of them that is shown alone. */
  caption(): unknown {
    return undefined;
  }

  /** What the Export menu offers besides the pictures and charts, which it finds by itself. */
  exports(): Export[] {
    return [];
  }

  /** Acts on a key, and returns whether it had a use for it. */
  onKey(key: string): boolean {
    return this.playback?.onKey(key) ?? false;
  }

  /** Declares a task. Its inputs may be the values of those declared before it. */
  task<Given extends Inputs, Value>(
    inputs: () => Given,
    compute: (inputs: Known<Given>, work: Work<Value>) => Promise<Value>,
    isWanted = () => true,
  ): Task<Value> {
    const task = new Task(this.host, { inputs, compute, isWanted, retry: () => this.#resume() });
    this.#tasks.push(task);
    return task;
  }

  get busy(): boolean {
    return this.#tasks.some((task) => task.running);
  }

  /** Starts whatever work the state calls for. */
  update(): void {
    for (const task of this.#tasks) task.update();
    this.playback?.update();
  }

  /** Resolves once every task has something to show, or has failed. */
  async prepare(): Promise<void> {
    // Each task may need the value of the one before it, so starting them all can take as many rounds as there are tasks.
    for (const _ of this.#tasks) {
      for (const task of this.#tasks) task.update();
      await Promise.all(this.#tasks.map((task) => task.shown));
    }
  }

  /** Stops unfinished work, which starts again if the view comes back. Finished results are kept. */
  leave(): void {
    for (const task of this.#tasks) task.suspend();
    this.playback?.halt();
  }

  #resume(): void {
    for (const task of this.#tasks) task.resume();
  }
}

/** One view of each class, by the same names. A view does nothing until it is shown. */
export function createViews<H, Classes extends Record<string, ViewClass<H>>>(classes: Classes, host: H) {
  const views = Object.entries(classes).map(([name, Class]) => [name, new Class(host)]);
  return Object.fromEntries(views) as { [Name in keyof Classes]: InstanceType<Classes[Name]> };
}
