/** A view that takes measurements one after another, showing each as it comes. */
import { html, nothing } from "lit";
import type { Csm } from "../../../engine/index.ts";
import { progress } from "../../../ui/controls.ts";
import type { Inputs, Known, Task, Work } from "../../../ui/view/task.ts";
import { View } from "../../../ui/view/view.ts";
import { resampleButton } from "../../shared/controls.ts";
import type { CsmHost } from "../fields.ts";
import { experimentModel, loadAnatomy, type ModelFile } from "../model.ts";

/** A task that loads the cells, filters and components of the paper's model. */
export function anatomyTask(view: Pick<View<CsmHost>, "task">) {
  return view.task(
    () => ({}),
    () => loadAnatomy("ten"),
  );
}

export abstract class ExperimentView<Labels, Result> extends View<CsmHost, Labels> {
  protected abstract readonly measurements: Task<Result[]>;
  #count = 1;

  /** The model that is measured. */
  protected get file(): ModelFile {
    return "ten";
  }

  /**
   * Declares a task of `count` measurements, which pause off screen. `prepare` sets the experiment up, and returns the
   * function that takes each one. `view` names the results in the event that follows the last.
   */
  protected measure<Given extends Inputs>(
    view: string,
    count: number,
    inputs: () => Given,
    prepare: (csm: Csm, inputs: Known<Given>) => Promise<(index: number) => Promise<Result>>,
  ): Task<Result[]> {
    this.#count = count;
    return this.task(inputs, async (given, { signal, report }: Work<Result[]>) => {
      const results: Result[] = [];
      report([]);
      const take = await prepare(await experimentModel(this.file), given);
      for (let index = 0; index < count; index++) {
        await this.host.nextFrame();
        signal.throwIfAborted();
        results.push(await take(index));
        report([...results]);
      }
      this.host.emit("result", { view, results: structuredClone(results) });
      return results;
    });
  }

  /** The measurements so far. */
  protected get results(): Result[] {
    return this.measurements.latest ?? [];
  }

  /** The button that runs it again, and how far the run has got. */
  protected runControls() {
    const fraction = this.results.length / this.#count;
    return html`${resampleButton(this.host, "Run again")} ${this.measurements.running ? progress({ label: "Sampling", fraction }) : nothing}`;
  }
}
