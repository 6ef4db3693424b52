/** Experiment: cells with nothing in their receptive fields respond to an illusory contour, and do so late. */
import { html, nothing } from "lit";
import type { Contour, OnsetReport } from "../../../engine/index.ts";
import { banyaiOrban } from "../../../ui/citations.ts";
import { progress } from "../../../ui/controls.ts";
import { finding } from "../../../ui/panels.ts";
import type { Work } from "../../../ui/view/task.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { leeNguyen } from "../../shared/citations.ts";
import { choiceFor, resampleButton, toggleFor } from "../../shared/controls.ts";
import { pick, shownPanel } from "../../shared/host.ts";
import { contourFinding, onsetFinding } from "../findings.ts";
import { experimentModel, sharedModel } from "../model.ts";
import { linesPanel, onsetPanel, perceptsPanel, responsesPanel } from "../panels/contour.ts";
import { kanizsaPanel } from "../panels/kanizsa.ts";
import { controlNote } from "../panels/results.ts";
import { CellExperimentView } from "./cell-experiment.ts";

const labels = {
  onset: "The time course",
  kanizsa: "Kanizsa’s triangle",
  lines: "Lines for one cell",
  percepts: "What each model sees",
  responses: "The cell’s response",
};

const trials = 160;

/** The contrast of the lines for one cell. At higher contrasts the gap is too plainly empty for any prior to fill it. */
const contrast = 0.3;

const models = [
  { name: "Hand-built component", control: false, handBuilt: true },
  { name: "Ten learned components", control: false, handBuilt: false },
  { name: "Control", control: true, handBuilt: false },
];

const componentChoices = { "hand-built": "Hand-built", learned: "128 learned", control: "Control" };
const stretchChoices = { blank: "Blank", hidden: "Hidden" };

export class ContourView extends CellExperimentView<typeof labels, Contour> {
  static panels = labels;

  override readonly citations = [banyaiOrban, leeNguyen];

  readonly explanation = `
    An illusory contour is an edge that you see where the screen is plainly blank. In monkeys, cells of the primary visual
    cortex respond to one, but later than to a real line, which suggests that the signal comes down from a higher area.
    Here a line with a gap appears. The cells under its two pieces are driven directly. Those in the gap can follow only
    once a component that expects the whole line has switched on.`;

  readonly #onset = this.task(
    () => pick(this.host, "components", "stretch", "crossed", "seed"),
    async ({ components, stretch, crossed, seed }, { signal, report }: Work<OnsetReport>) => {
      const experiment = await (await experimentModel("contours")).experiments.onset({
        control: components !== "learned",
        handBuilt: components === "hand-built",
        hidden: stretch === "hidden",
        crossed,
        seed,
      });
      let results = await experiment.step();
      while (results.trials < trials) {
        report(results);
        await this.host.nextFrame();
        signal.throwIfAborted();
        results = await experiment.step();
      }
      this.host.emit("result", { view: "onset", results: structuredClone(results) });
      return results;
    },
    () => this.#showsOnset,
  );

  readonly #lines = this.task(
    () => ({ cell: this.host.state.cell }),
    async ({ cell }) => (await sharedModel()).experiments.contourStimuli(cell - 1, { contrast }),
  );

  protected readonly measurements = this.measure(
    "contour",
    models.length,
    () => pick(this.host, "cell", "seed"),
    async (csm, { cell, seed }) =>
      (index) => {
        const { control, handBuilt } = models[index];
        return csm.experiments.contour(cell - 1, { contrast, seed, control, handBuilt });
      },
  );

  get #showsOnset(): boolean {
    return ["onset", "all"].includes(shownPanel(this.host));
  }

  override controls() {
    if (!this.#showsOnset) return super.controls();
    const { host } = this;
    const fraction = (this.#onset.value?.trials ?? 0) / trials;
    return html`<div class="row">
      ${choiceFor(host, "components", { label: "Components", hideLabel: true, options: componentChoices, group: "model" })}
      ${choiceFor(host, "stretch", { label: "Gap", options: stretchChoices, group: "bar" })}
      ${toggleFor(host, "crossed", { label: "Crossed pieces", group: "bar" })}
      ${resampleButton(host, "Run again")}
      ${this.#onset.running ? progress({ label: "Trials", fraction }) : nothing}
    </div>`;
  }

  panels() {
    const { host } = this;
    const onset = this.#onset.latest;
    const cell = this.anatomy.value?.cells[host.state.cell - 1];
    const onTurn = host.shows("turned") ? (turned: boolean) => host.set({ turned }) : undefined;
    const names = models.map(({ name }) => name);
    return {
      onset: onset && onsetPanel(onset),
      kanizsa: kanizsaPanel(host.state.turned, onTurn),
      lines: cell && linesPanel(cell, this.#lines.latest),
      percepts: cell && perceptsPanel(cell, names, this.results),
      responses: responsesPanel(this.results),
    };
  }

  override layout({ onset }: Panels<typeof labels>) {
    return onset;
  }

  override below({ kanizsa, lines, percepts, responses }: Panels<typeof labels>) {
    const onset = this.#onset.done && this.#onset.value;
    return html`${finding(onset && onsetFinding(onset))}
      <div class="across" .style=${"--columns: 0.8fr 1.2fr 1fr"}>
        ${kanizsa}
        <div class="stack tight">${lines}${percepts}<div class="row">${this.cellControls()}</div></div>
        <div class="stack">${responses}${finding(this.measurements.done && contourFinding(this.results))}</div>
      </div>`;
  }

  override slide({ onset, kanizsa }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 2.2fr 1fr"}>${onset}${kanizsa}</div>`;
  }

  override caption() {
    const timeCourse = `Each of ${trials} trials starts the poster’s Gibbs sampler on noise, and then adds a random faint
      line. Each curve is a mean over the trials, as a percentage of its own final rise. The legend gives the sweeps that it takes
      to reach 25%, with a standard error. The poster has only hand-built components and a blank gap; the 128 learned
      components and the hidden gap are ours.`;
    const oneCell = `The lines for one cell have contrast ${contrast}, and are shown to the poster’s ten broad components.
      Their pieces are altered just enough to give that cell no input.`;
    return `${this.#showsOnset ? timeCourse : ""} ${shownPanel(this.host) === "onset" ? "" : oneCell}
      A hand-built component is made from the test line itself, so it illustrates the effect and predicts nothing.
      ${controlNote}`;
  }
}
