/** What the experiments share: measuring one point after another, the choice of cell, and their captions. */
import { html, nothing } from "lit";
import { progress } from "../../../ui/controls.ts";
import { cellChoice } from "../cells.ts";
import type { CsmFigure } from "../element.ts";
import { side } from "../fields.ts";
import { type Anatomy, laboratory, type Model } from "../model.ts";
import { picture } from "../pictures.ts";

/** The model and its control, in the order that results come in. */
export const subjects = [
  { name: "Component mixture", control: false, colour: 0, dashed: false },
  { name: "Gaussian scale mixture", control: true, colour: "muted", dashed: true },
] as const;

export const controlNote =
  "The control, a Gaussian scale mixture, is the same model with a single component.";

export type Measurements<T> = { results: readonly T[]; done: boolean; progress: unknown };

/** Takes `count` measurements in the laboratory's worker, showing each as it comes and pausing off screen. */
export function measure<T>(
  figure: CsmFigure,
  inputs: readonly unknown[],
  count: number,
  prepare: (model: Model) => Promise<(index: number) => Promise<T>>,
): Measurements<T> {
  const { view, seed } = figure.state;
  const results =
    figure.derived.get<T[]>(view, [seed, ...inputs], async ({ signal, report }) => {
      const results: T[] = [];
      report([]);
      const take = await prepare(await laboratory());
      for (let index = 0; index < count; index++) {
        await figure.nextFrame();
        signal.throwIfAborted();
        results.push(await take(index));
        report([...results]);
      }
      figure.emit("result", { view, results: structuredClone(results) });
      return results;
    }) ?? [];
  const bar = figure.running(view)
    ? progress({ label: "Sampling", fraction: results.length / count })
    : nothing;
  return { results, done: results.length === count, progress: bar };
}

/** Measures the chosen cell at each contrast, in the model and then in its control. */
export function measureByContrast<T>(
  figure: CsmFigure,
  contrasts: readonly number[],
  take: (
    model: Model,
    ...trial: [control: boolean, cell: number, contrast: number, seed: number]
  ) => Promise<T>,
) {
  const { cell, seed } = figure.state;
  const count = contrasts.length;
  const { results, ...status } = measure(
    figure,
    [cell],
    2 * count,
    async (model) => (index) => take(model, index >= count, cell - 1, contrasts[index % count], seed),
  );
  return { ours: results.slice(0, count), control: results.slice(count), ...status };
}

/** The cell to record from, with a picture of its filter. */
export function cellControls(figure: CsmFigure, { cells, filters }: Anatomy) {
  if (!figure.shows("cell")) return nothing;
  const { cell } = figure.state;
  const filter = filters.subarray((cell - 1) * side ** 2, cell * side ** 2);
  return html`<div class="thumbnail">${picture("The cell’s filter", filter, "each")}</div>
    ${cellChoice("Cell", cells, cell, (cell) => figure.set({ cell }))}`;
}

/** What the measurements came to, announced once they are all in. */
export function finding(text: string | false) {
  return html`<p class=${text ? "finding numeric" : "unseen"} role="status">${text || nothing}</p>`;
}

export const percent = (share: number) =>
  `${(100 * share).toFixed(Math.abs(share) < 0.1 ? 1 : 0)}%`.replace("-", "−");
export const signed = (value: number) => value.toFixed(2).replace("-", "−");
