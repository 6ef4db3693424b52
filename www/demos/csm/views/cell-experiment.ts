/** The experiments that record from one chosen cell. */
import { html, nothing } from "lit";
import type { Csm, TrialOptions } from "../../../engine/index.ts";
import { finding } from "../../../ui/panels.ts";
import type { Task } from "../../../ui/view/task.ts";
import { pick } from "../../shared/host.ts";
import { cellChoice } from "../panels/cells.ts";
import { tile } from "../panels/pictures.ts";
import { side } from "../sizes.ts";
import { anatomyTask, ExperimentView } from "./experiment.ts";

export abstract class CellExperimentView<Labels, Result> extends ExperimentView<Labels, Result> {
  protected readonly anatomy = anatomyTask(this);

  override controls() {
    return html`<div class="row">${this.cellControls()} ${this.runControls()}</div>`;
  }

  /** The cell to record from, with a picture of its filter. */
  protected cellControls() {
    const { host } = this;
    const anatomy = this.anatomy.value;
    if (!anatomy || !host.shows("cell")) return nothing;
    const { cell } = host.state;
    const filter = anatomy.filters.subarray((cell - 1) * side ** 2, cell * side ** 2);
    return html`<div class="thumbnail">${tile("The cell’s filter", filter, "each")}</div>
      ${cellChoice("Cell", anatomy.cells, cell, (cell) => host.set({ cell }))}`;
  }
}

/** An experiment that measures the cell at several contrasts, first in the model and then in its control. */
export abstract class ContrastExperimentView<Labels, Result> extends CellExperimentView<Labels, Result> {
  #contrastCount = 0;

  /** The sentence for the finished measurements. */
  protected abstract summary(): string;

  protected measureByContrast(
    view: string,
    contrasts: readonly number[],
    take: (csm: Csm, cell: number, options: TrialOptions) => Promise<Result>,
  ): Task<Result[]> {
    const { length } = contrasts;
    this.#contrastCount = length;
    return this.measure(
      view,
      2 * length,
      () => pick(this.host, "cell", "seed"),
      async (csm, { cell, seed }) =>
        (index) =>
          take(csm, cell - 1, { contrast: contrasts[index % length], seed, control: index >= length }),
    );
  }

  /** The model's results so far, and the control's. */
  protected get bySubject(): Result[][] {
    return [this.results.slice(0, this.#contrastCount), this.results.slice(this.#contrastCount)];
  }

  override below() {
    return finding(this.measurements.done && this.summary());
  }
}
