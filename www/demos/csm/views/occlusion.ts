/** A line continues behind a bar, through the components that expect it. */
import { html, nothing } from "lit";
import { finding } from "../../../ui/panels.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { choiceFor, sliderFor } from "../../shared/controls.ts";
import { pick } from "../../shared/host.ts";
import { covered } from "../bar.ts";
import { type CsmHost, type CsmState, widestBar } from "../fields.ts";
import { type Occlusion, occlusionFinding } from "../findings.ts";
import { experimentModel, loadAnatomy, type ModelFile } from "../model.ts";
import { completedPanel, coveredPanel, responsiblePanel } from "../panels/occlusion.ts";
import { recipeOf, render } from "../stimulus.ts";
import { degrees, StimulusControls } from "./stimulus-controls.ts";

const labels = {
  covered: "The stimulus and the bar",
  completed: "What the model sees",
  responsible: "Its components",
};

const sweeps = 30;

const models = { control: "One component", ten: "Ten broad", contours: "128 thin" };
const gaps = { hidden: "Hides", blank: "Erases" };

/** The control that is shown here comes from the file of the ten broad components. */
const fileOf = (model: CsmState["model"]): ModelFile => (model === "contours" ? model : "ten");

export class OcclusionView extends View<CsmHost, typeof labels> {
  static panels = labels;

  readonly explanation = "The model cannot see behind the bar, and guesses from what lies around it.";

  readonly #controls = new StimulusControls(this, "behind");

  readonly #anatomy = this.task(
    () => ({ model: this.host.state.model }),
    async ({ model }) => {
      const { cells, portraits } = await loadAnatomy(fileOf(model));
      return { cells, portraits: model === "control" ? portraits.slice(-1) : portraits.slice(0, -1) };
    },
  );

  readonly #stimulus = this.task(
    () => ({ ...recipeOf(this.host, this.host.state.behind), file: fileOf(this.host.state.model) }),
    async (recipe) => render(await experimentModel(recipe.file), recipe),
  );

  /** A fresh chain for each setting, so that what is seen does not depend on the way there. */
  readonly #seen = this.task(
    () => ({
      stimulus: this.#stimulus.value,
      ...pick(this.host, "model", "bar", "place", "slant", "gap", "seed"),
    }),
    async ({ stimulus, model, gap, seed, ...bar }, { signal, report }: Work<Occlusion>) => {
      const mask = covered(bar);
      const shown = stimulus.map((value, pixel) => (mask[pixel] ? 0 : value));
      const hidden = gap === "hidden" ? mask : undefined;
      const csm = await experimentModel(fileOf(model));
      const chain = await csm.chain(shown, { hidden, seed, method: "hmc", control: model === "control" });
      let [percept, parts] = [new Float32Array(), new Float32Array()];
      for (let count = 1; ; count++) {
        const latest = await chain.expectation();
        percept = runningMean(percept, latest.percept, count);
        parts = runningMean(parts, latest.parts, count);
        const seen = { stimulus, covered: mask, gap, percept, parts };
        if (count === sweeps) this.host.emit("result", { view: "occlusion", results: structuredClone(seen) });
        if (count === sweeps || signal.aborted) return seen;
        report(seen);
        await Promise.all([chain.sweep(), this.host.nextFrame()]);
      }
    },
  );

  override controls() {
    const { host } = this;
    return html`<div class="row compact">${this.#controls.choice()} ${this.#controls.sliders()}</div>
      <div class="row compact">
        ${choiceFor(host, "model", { label: "Model", options: models })}
        ${choiceFor(host, "gap", { label: "The bar", options: gaps, group: "bar" })}
        ${sliderFor(host, "bar", { label: "Width", max: widestBar })}
        ${sliderFor(host, "slant", { label: "Angle", max: 180, step: 5, format: degrees, group: "bar" })}
      </div>
      ${host.presenting ? nothing : this.#controls.source()}`;
  }

  panels() {
    const { host } = this;
    const stimulus = this.#stimulus.latest;
    const anatomy = this.#anatomy.value;
    const seen = this.#seen.latest;
    const onMove = host.shows("bar") ? (place: number) => host.set({ place }) : undefined;
    // Just after a change of model, the parts still belong to the previous model.
    const parts = seen?.parts.length === anatomy?.portraits.length ? seen?.parts : undefined;
    return {
      covered: stimulus && coveredPanel({ stimulus, bar: host.state, gap: host.state.gap, onMove }),
      completed: seen && completedPanel(seen.percept, host.state),
      responsible: anatomy && responsiblePanel({ ...anatomy, parts }),
    };
  }

  override layout({ covered, completed, responsible }: Panels<typeof labels>) {
    const seen = this.#seen.done && this.#seen.value;
    return html`<div class="behind leading"><div class="pair">${covered}${completed}</div>${responsible}</div>
      <div class="verdict off-slide">${finding(seen && occlusionFinding(seen))}</div>`;
  }

  override slide({ covered, completed, responsible }: Panels<typeof labels>) {
    return html`<div class="stage">${this.#controls.source()}<div class="pair">${covered}${completed}</div>${responsible}</div>`;
  }

  override caption() {
    return `This is completion behind an occluder, not an illusory contour. A bar that erases leaves the gap in plain
      sight, as in an illusory contour, and the model then has evidence that nothing is there. The percept is the mean
      of ${sweeps} draws. The poster has ten broad components and no hidden pixels; the 128 thin ones are ours.`;
  }
}

/** The mean of `count` lists, from the mean of all but the last, and the last. */
function runningMean(mean: Float32Array, last: number[], count: number) {
  return Float32Array.from(last, (value, index) => ((mean[index] ?? 0) * (count - 1) + value) / count);
}
