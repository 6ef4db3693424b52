/** Every component by weight, and the chosen one's eigenvectors, samples and spectrum. */
import { html, nothing } from "lit";
import type { Panels } from "../../../ui/view/view.ts";
import { resampleButton } from "../../shared/controls.ts";
import { pick } from "../../shared/host.ts";
import { percent } from "../../shared/numbers.ts";
import { aboutMean, eachStretched, scaleFor, sheet } from "../../shared/panels/sheet.ts";
import { spectrumPanel } from "../panels/spectrum.ts";
import { gridChoice, modelPicker } from "./controls.ts";
import { MixtureView } from "./mixture-view.ts";

const labels = {
  components: "All components",
  eigenvectors: "Eigenvectors",
  samples: "Samples of one component",
  spectrum: "Spectrum",
};

const mostEigenvectors = 64;

export class ComponentsView extends MixtureView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    The model says that every small patch of a photograph is of one of these kinds, its components. Nobody told the
    bundled model about edges, yet down its list they turn from plain texture into edges at every angle and place. Choose one. It is a
    Gaussian: a random blend of certain patterns, its eigenvectors, and its spectrum says how strong each tends to be.`;

  readonly #component = this.task(
    () => ({ mixture: this.mixture.value, index: this.chosen }),
    async ({ mixture: { prior, side }, index }) => {
      const { weight, variances, axes } = await prior.component(index);
      const patches = axes.subarray(0, mostEigenvectors * side ** 2);
      return { name: `Component ${index + 1}`, side, weight, variances, patches };
    },
  );

  readonly #samples = this.task(
    () => ({ mixture: this.mixture.value, index: this.chosen, ...pick(this.host, "grid", "seed") }),
    async ({ mixture: { prior, side, components }, index, grid, seed }) => ({
      patches: await prior.sample(grid * grid, seed, { component: index }),
      side,
      scale: scaleFor(components[index].deviation),
    }),
  );

  override controls() {
    const { host } = this;
    return this.controlsWithSource(nothing, [gridChoice(host), resampleButton(host), modelPicker(host)]);
  }

  panels() {
    // Another mixture's pictures must not stand under this one's name.
    const component = this.mixture.value && this.#component.latest;
    const samples = this.mixture.value && this.#samples.latest;
    const caption = `Strongest first. ${eachStretched}`;
    return {
      components: this.chooser(),
      eigenvectors:
        component && sheet({ ...component, title: "Eigenvectors", subtitle: "its patterns", caption }),
      samples:
        samples &&
        sheet({ ...samples, title: "Samples", subtitle: "drawn from it", caption: aboutMean(samples.scale) }),
      spectrum: component && spectrumPanel({ [component.name]: component.variances }),
    };
  }

  override layout({ components, eigenvectors, samples, spectrum }: Panels<typeof labels>) {
    return this.besideChooser(
      components,
      html`${this.#heading()}<div class="pair">${eigenvectors}${samples}</div>${spectrum}`,
    );
  }

  override slide({ components, eigenvectors, samples, spectrum }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1fr 1.35fr"}>
      <div class="stack">${this.host.shows("component") ? components : nothing}${spectrum}</div>
      <div class="stack">${this.#heading()}<div class="pair">${eigenvectors}${samples}</div></div>
    </div>`;
  }

  #heading() {
    const component = this.mixture.value && this.#component.latest;
    if (!component) return nothing;
    return html`<h2>${component.name} <span class="caption">draws ${percent(component.weight)} of all patches</span></h2>`;
  }
}
