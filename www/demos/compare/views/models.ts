/** One prior at a time: its idea, its formula, its scores, and the patches and filters that it makes. */
import { html } from "lit";
import { loadPrior, type PriorKind, priorKinds, sortByContrast } from "../../../engine/index.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { choiceFor, missingSideNotice, resampleButton, sideChoice, sideOf } from "../../shared/controls.ts";
import { aboutMean, eachStretched, sampleScale, sheet } from "../../shared/panels/sheet.ts";
import { comparisonAt } from "../evaluation.ts";
import type { CompareHost } from "../fields.ts";
import { descriptions, nameOf } from "../panels/descriptions.ts";
import { formulaPanel } from "../panels/formula.ts";

const labels = { formula: "The formula", samples: "Samples", filters: "Filters" };

const shown = 64;
const options = Object.fromEntries(priorKinds.map((kind) => [kind, nameOf(kind)])) as Record<
  PriorKind,
  string
>;

export class ModelsView extends View<CompareHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    Each model is a guess at how the small patches of photographs come about. Go through them in order and watch
    their samples: static becomes clouds, then clouds of varied contrast, and at last something with edges. The
    filters are the patterns that a model builds with, but filters that look like edges do not guarantee good scores.`;

  readonly #prior = this.task(
    () => ({ name: `${this.host.state.model}-${sideOf(this.host)}` }),
    ({ name }) => loadPrior(name),
  );

  readonly #samples = this.task(
    () => ({ prior: this.#prior.value, seed: this.host.state.seed }),
    async ({ prior, seed }) => ({
      prior,
      patches: await sortByContrast(await prior.sample(shown, seed), prior.side),
    }),
  );

  readonly #filters = this.task(
    () => ({ prior: this.#prior.value }),
    ({ prior }) => prior.filters(shown),
  );

  override controls() {
    const { host } = this;
    return html`${missingSideNotice(host)} ${choiceFor(host, "model", { label: "Model", hideLabel: true, options })}
      <div class="row">${sideChoice(host)}${resampleButton(host)}</div>`;
  }

  panels() {
    const { model } = this.host.state;
    const side = sideOf(this.host);
    const drawn = this.#samples.latest;
    // Another model's samples must not stand beside this one's name.
    const samples = drawn?.prior === this.#prior.value ? drawn?.patches : undefined;
    const filters = this.#filters.value;
    const result = comparisonAt(side)?.models.find(({ kind }) => kind === model);
    const samplesSheet = {
      title: "Samples",
      scale: sampleScale,
      caption: `Sorted by contrast. ${aboutMean(sampleScale)}`,
    };
    const filtersSheet = {
      title: "Filters",
      columns: 8,
      caption: `${descriptions[model].filters} ${eachStretched}`,
    };
    return {
      formula: formulaPanel(model, result),
      samples: samples && sheet({ ...samplesSheet, patches: samples, side }),
      filters: filters && sheet({ ...filtersSheet, patches: filters, side }),
    };
  }

  override layout({ formula, samples, filters }: Panels<typeof labels>) {
    return html`<div class="split leading" .style=${"--left: 1.4fr"}><div class="pair">${samples}${filters}</div>${formula}</div>`;
  }
}
