/** Experiment: noise correlations depend on the stimulus, through the components. */
import { html } from "lit";
import type { CorrelationResults } from "../../../engine/index.ts";
import { finding } from "../../../ui/panels.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { choiceFor } from "../../shared/controls.ts";
import { correlationsFinding } from "../findings.ts";
import { experimentModel } from "../model.ts";
import { changesPanel, meanStrengthsPanel, pairPanel, stimulusThumbnails } from "../panels/correlations.ts";
import { controlNote } from "../panels/results.ts";
import { ExperimentView } from "./experiment.ts";

const labels = {
  active: "Which components are on",
  pair: "One pair of cells",
  held: "All pairs, g and z held",
  total: "All pairs, in total",
};

/** For each value of `compare`: the model, the pattern at its two angles, and the sweeps in each round. */
const comparisons = {
  plaids: {
    file: "ten",
    pattern: "plaid",
    angles: [0, 45],
    names: ["Straight plaid", "Turned plaid"],
    sweeps: 4,
  },
  lines: {
    file: "contours",
    pattern: "line",
    angles: [0, 30],
    names: ["Horizontal line", "Turned line"],
    sweeps: 2,
  },
} as const;

const choices = { plaids: "Plaids, ten broad", lines: "Lines, 128 thin" };

const contrast = 0.5;
const rounds = 15;

export class CorrelationsView extends ExperimentView<typeof labels, CorrelationResults> {
  static panels = labels;

  readonly explanation = `
    Show one picture for a while, and pairs of cells fluctuate together: their noise is correlated. In
    this model a different picture switches on different components, and each component ties different cells together.
    So the correlations change with the picture.`;

  readonly #stimuli = this.task(
    () => ({ compare: this.host.state.compare }),
    async ({ compare }) => {
      const { file, pattern, angles } = comparisons[compare];
      const csm = await experimentModel(file);
      return Promise.all(angles.map((orientation) => csm.stimulus(pattern, { orientation, contrast })));
    },
  );

  protected readonly measurements = this.measure(
    "correlations",
    rounds,
    () => ({ stimuli: this.#stimuli.value, seed: this.host.state.seed }),
    async (csm, { stimuli, seed }) => {
      const { sweeps } = this.#comparison;
      const experiment = await csm.experiments.correlations({ stimuli, seed });
      return () => experiment.step(sweeps);
    },
  );

  get #comparison() {
    return comparisons[this.host.state.compare];
  }

  protected override get file() {
    return this.#comparison.file;
  }

  override controls() {
    return html`<div class="row">
      ${choiceFor(this.host, "compare", { label: "Stimuli and components", hideLabel: true, options: choices, group: "model" })}
      ${stimulusThumbnails(this.#comparison.names, this.#stimuli.value ?? [])} ${this.runControls()}
    </div>`;
  }

  panels() {
    const latest = this.measurements.value?.at(-1);
    if (!latest) return {};
    const { names } = this.#comparison;
    return {
      active: meanStrengthsPanel(names, latest),
      pair: pairPanel(names, latest),
      held: changesPanel(latest, "conditional"),
      total: changesPanel(latest, "total"),
    };
  }

  override layout({ pair }: Panels<typeof labels>) {
    return pair;
  }

  override below({ active, held, total }: Panels<typeof labels>) {
    return html`${finding(this.measurements.done && correlationsFinding(this.results[rounds - 1]))}
      <div class="columns" .style=${"--column: 280px"}>${active}${total}${held}</div>`;
  }

  override slide({ pair, held, total }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1.7fr 1fr"}>${pair}<div class="stack">${held}${total}</div></div>`;
  }

  override caption() {
    return `${controlNote} Each stimulus, at contrast ${contrast}, is shown twice for ${rounds * this.#comparison.sweeps} sweeps; the
      repeat shows how much is sampling error. The pair of cells is the one that changed most in a separate short run, and r
      is the correlation of the plotted points. The total includes a fluctuation that all driven cells share, in the control
      too, because they shrink whenever z grows. Holding g and z fixed at each draw removes it, and leaves only the
      correlations that the components cause. The control has one component, so those hardly change.`;
  }
}
