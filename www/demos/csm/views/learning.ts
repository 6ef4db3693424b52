/** The learning curves, and the correlations that each learned component implies. */
import { html, nothing } from "lit";
import { banyaiOrban } from "../../../ui/citations.ts";
import { finding } from "../../../ui/panels.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { karklinLewicki } from "../../shared/citations.ts";
import { resampleButton } from "../../shared/controls.ts";
import type { CsmHost } from "../fields.ts";
import { learningFinding, rebuiltFinding, spreadFinding } from "../findings.ts";
import { sharedModel } from "../model.ts";
import {
  closestPairPanel,
  closestPairs,
  distancePanel,
  expectedPanel,
  gallery,
  likelihoodPanel,
  linksPanel,
  rebuiltPanel,
  spreadPanel,
} from "../panels/learning.ts";
import { controlNote } from "../panels/results.ts";
import { componentCount } from "../sizes.ts";
import { anatomyTask } from "./experiment.ts";

const labels = {
  links: "A component’s cells",
  expected: "Pictures that it expects",
  closest: "Its closest pair",
  spread: "Correlations average out",
  rebuilt: "Rebuilt from variances",
  likelihood: "Likelihood of unseen patches",
  distance: "Distance between components",
};

export class LearningView extends View<CsmHost, typeof labels> {
  static panels = labels;

  override readonly citations = [banyaiOrban, karklinLewicki];

  readonly explanation = `
    The ten components start nearly alike. Each step of learning samples explanations for photographs of
    natural scenes, then nudges the components to make those explanations more probable. They drift apart, each into a
    group of cells that tend to be active together.`;

  readonly #anatomy = anatomyTask(this);

  readonly #history = this.task(
    () => ({}),
    async () => (await sharedModel()).history(),
  );

  readonly #portraits = this.task(
    () => ({ seed: this.host.state.seed }),
    async ({ seed }) => (await sharedModel()).components({ seed, withControl: true }),
  );

  readonly #rebuilt = this.task(
    () => ({ index: this.host.state.component - 1 }),
    async ({ index }) => {
      const control = index === componentCount;
      const { experiments } = await sharedModel();
      return { index, ...(await experiments.rebuilt(control ? 0 : index, { control })) };
    },
  );

  override controls() {
    const { host } = this;
    const anatomy = this.#anatomy.value;
    const onChoose = (index: number) => host.set({ component: index + 1 });
    const choice =
      anatomy && host.shows("component")
        ? gallery({ ...anatomy, chosen: host.state.component - 1, onChoose })
        : nothing;
    return html`<div class="row">${choice}${resampleButton(host)}</div>`;
  }

  panels() {
    const history = this.#history.value;
    const { cells, portraits } = this.#anatomy.value ?? {};
    const index = this.host.state.component - 1;
    const portrait = this.#portraits.latest?.[index];
    const rebuilt = this.#rebuilt.latest;
    return {
      spread: portraits && spreadPanel(closestPairs(portraits)),
      rebuilt: rebuilt && rebuiltPanel(rebuilt, rebuilt.index),
      likelihood: history && likelihoodPanel(history),
      distance: history && distancePanel(history),
      links: cells && portrait && linksPanel(cells, portrait, index),
      expected: portrait && expectedPanel(portrait, index),
      closest: portrait && closestPairPanel(portrait),
    };
  }

  override layout({ links, expected, closest }: Panels<typeof labels>) {
    return html`<div class="behind leading"><div class="pair">${links}${expected}</div>${closest}</div>`;
  }

  override below({ spread, rebuilt, likelihood, distance }: Panels<typeof labels>) {
    const history = this.#history.value;
    const portraits = this.#anatomy.value?.portraits;
    const comparison = this.#rebuilt.value;
    return html`<div class="columns">
        <div class="stack tight">${spread}${finding(portraits && spreadFinding(closestPairs(portraits)))}</div>
        <div class="stack tight">${rebuilt}${finding(comparison && rebuiltFinding(comparison))}</div>
      </div>
      <div class="columns">${likelihood}${distance}</div>
      ${finding(history && learningFinding(history))}`;
  }

  override slide({ likelihood, links, expected, closest }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1fr 1fr 1.2fr 1.4fr"}>${links}${expected}${closest}${likelihood}</div>`;
  }

  override caption() {
    const history = this.#history.value;
    if (!history) return undefined;
    return `${controlNote} The curves were recorded while the model trained, which takes minutes. The first
      ${history.diagonalSteps} steps, up to the dotted line, learn variances alone, which the paper does not do. Distance
      is 1 minus the cosine between two components. The rebuilt correlations use the cells’ variances alone, without
      the covariances between cells. That imitates Karklin and Lewicki’s model, whose hidden units change only variances.`;
  }
}
