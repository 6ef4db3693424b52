/** When a view first appears, its handle glides into place, to show that it can be dragged. */
import type { Work } from "../../../ui/view/task.ts";
import type { View } from "../../../ui/view/view.ts";
import type { StatisticsHost } from "../fields.ts";

/** In milliseconds. */
const duration = 1600;

export class Glide {
  readonly #task;
  #stopped = false;

  constructor(view: Pick<View<StatisticsHost>, "host" | "task">, isReady: () => boolean) {
    const { host } = view;
    this.#task = view.task(
      () => ({ ready: isReady() || undefined }),
      async (_, { signal, report }: Work<number>) => {
        if (host.reducedMotion || this.#stopped) return 0;
        report(1);
        const start = await host.nextFrame();
        for (let time = 0; time < 1 && !this.#stopped && !signal.aborted; ) {
          report((1 + Math.cos(Math.PI * time)) / 2);
          time = ((await host.nextFrame()) - start) / duration;
        }
        this.stop();
        return 0;
      },
    );
  }

  /** The share of the way that is still to go. */
  get remaining(): number {
    return this.#stopped ? 0 : (this.#task.latest ?? 0);
  }

  stop(): void {
    this.#stopped = true;
  }
}
