/** A learned component beside the component of the dead leaves model that is most like it. */
import { html, nothing } from "lit";
import { hasPrior, loadPrior, type Prior } from "../../../engine/index.ts";
import { message } from "../../../ui/controls.ts";
import { note } from "../../../ui/panels.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { resampleButton } from "../../shared/controls.ts";
import { aboutMean, scaleFor } from "../../shared/panels/sheet.ts";
import { gaussianPanel } from "../panels/gaussian.ts";
import { spectrumPanel } from "../panels/spectrum.ts";
import { MixtureView } from "./mixture-view.ts";

const labels = {
  components: "All components",
  learned: "The learned component",
  leaves: "Its match among dead leaves",
  spectra: "Both spectra",
};

const shown = { eigenvectors: 18, samples: 12 };
const samplesToMatch = 256;

const textureNotice =
  "This component is a texture, about as strong all over. It is more like one leaf than two, so no edge matches it well.";

export class LeavesView extends MixtureView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    If the world is like a heap of dead leaves, a patch sees either one leaf, or two that meet at an edge and have nothing
    to do with each other. That recipe alone gives components much like those learned from photographs. Choose one, and
    compare the patterns that each expects, its eigenvectors: they ripple on one side of the edge and stay flat on the
    other.`;

  readonly #gallery = this.task(
    () => ({ side: this.#isComparable ? this.mixture.value?.side : undefined }),
    async ({ side }) => (await loadPrior(`dead-leaves-${side}`)).gallery(),
  );

  readonly #pair = this.task(
    () => ({
      mixture: this.mixture.value,
      gallery: this.#gallery.value,
      index: this.chosen,
      seed: this.host.state.seed,
    }),
    async ({ mixture: { prior, side, components }, gallery, index, seed }) => {
      const scale = scaleFor(components[index].deviation);
      const describe = async (name: string, prior: Prior, component: number) => {
        const { axes, variances } = await prior.component(component);
        const samples = await prior.sample(shown.samples, seed, { component });
        const leading = axes.subarray(0, shown.eigenvectors * side ** 2);
        return { name, side, scale, variances, samples, axes: leading };
      };
      return {
        learned: await describe(`Learned, no. ${index + 1}`, prior, index),
        leaves: await describe("Dead leaves", gallery, await bestMatch(prior, index, gallery)),
        isEdge: components[index].isEdge,
      };
    },
  );

  get #isComparable(): boolean {
    return !this.mixture.value || hasPrior(`dead-leaves-${this.mixture.value.side}`);
  }

  override controls() {
    const side = this.mixture.value?.side;
    return html`${this.controlsWithSource(nothing, resampleButton(this.host))}
      ${this.#isComparable ? nothing : message({ text: `There is no ${side}×${side} dead leaves model here to compare with.` })}`;
  }

  panels() {
    const pair = this.#gallery.value && this.#pair.latest;
    return {
      components: this.chooser(),
      learned: pair && gaussianPanel(pair.learned),
      leaves: pair && gaussianPanel(pair.leaves),
      spectra:
        pair && spectrumPanel({ Learned: pair.learned.variances, "Dead leaves": pair.leaves.variances }),
    };
  }

  override layout({ components, learned, leaves, spectra }: Panels<typeof labels>) {
    const pair = this.#gallery.value && this.#pair.latest;
    const scales =
      pair &&
      `Each eigenvector is stretched about mid grey. Samples: ${aboutMean(pair.learned.scale).toLowerCase()}`;
    return this.besideChooser(
      components,
      html`<div class="pair">${learned}${leaves}</div>
        ${note(scales)} ${spectra} ${pair?.isEdge === false ? message({ text: textureNotice }) : nothing}`,
    );
  }

  override slide({ components, learned, leaves, spectra }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1.45fr 1fr 1fr"}>
      <div class="stack">${this.host.shows("component") ? components : nothing}${spectra}</div>${learned}${leaves}
    </div>`;
  }

  override caption() {
    return `Of a gallery of the dead leaves model’s edges, the match is the one that best explains the learned component’s samples.
      This model’s contrasts and share of edges are fitted to photographs, and may differ from the paper’s.`;
  }
}

/** The component of `gallery` that takes most responsibility for the samples of one component of `prior`. */
async function bestMatch(prior: Prior, component: number, gallery: Prior): Promise<number> {
  const shares = await gallery.responsibilities(await prior.sample(samplesToMatch, 0, { component }));
  const totals = new Float64Array(shares.length / samplesToMatch);
  shares.forEach((share, at) => {
    totals[at % totals.length] += share;
  });
  return totals.indexOf(Math.max(...totals));
}
