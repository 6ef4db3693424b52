/** Bayes' rule for one noisy pair of pixels, which the reader drags. */
import { html } from "lit";
import { clamp } from "../../../common/clamp.ts";
import { addNoise, denoisePairs, fitPairs, pairPosterior, psnr } from "../../../engine/index.ts";
import { finding, note } from "../../../ui/panels.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { photoChoice, sliderFor } from "../../shared/controls.ts";
import { fixed } from "../../shared/numbers.ts";
import { mostSteps, type Term, terms } from "../fields.ts";
import { bayesFinding } from "../findings.ts";
import { bayesPanel, type Inference, termsPanel } from "../panels/pairs.ts";
import type { Place } from "../panels/plane.ts";
import { Glide } from "./glide.ts";
import { PairsView } from "./pairs-view.ts";

const labels = { bayes: "Bayes’ rule", terms: "Its terms" };

export class BayesView extends PairsView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    Noise has moved a pair of pixels. Where was it? Drag it. Near the diagonal, the best guess is that the two were nearly
    equal. Far from it, the difference stays only if the prior has learned that such edges occur, which takes a photo
    with sharp edges and more than one ellipse.`;

  readonly #prior = this.task(
    () => ({
      pairs: this.pairs.value,
      count: Math.max(1, this.host.state.count),
      seed: this.host.state.seed,
    }),
    async ({ pairs, count, seed }) => {
      const { ellipses } = await fitPairs(pairs, { components: count, steps: mostSteps, seed });
      return { pairs, prior: ellipses };
    },
  );

  readonly #glide = new Glide(this, () => this.#prior.value !== undefined);

  readonly #inference = this.task(
    () => {
      const { left, right, sigma } = this.host.state;
      // The glide starts about half the plane away, towards the side that has room.
      const away = Math.sign(127.5 - right) * 125 * this.#glide.remaining;
      return { fitted: this.#prior.value, left, right: right + away, sigma };
    },
    async ({ fitted, left, right, sigma }): Promise<Inference> => {
      const noisy: Place = [left / 255, right / 255];
      return { ...fitted, noisy, sigma, posterior: await pairPosterior(fitted.prior, noisy, sigma) };
    },
  );

  /** The root mean square error that is left in all the pairs, in grey levels. */
  readonly #error = this.task(
    () => ({ fitted: this.#prior.value, sigma: this.host.state.sigma }),
    async ({ fitted: { pairs, prior }, sigma }) => {
      const estimates = await denoisePairs(prior, await addNoise(pairs, sigma, 1), sigma);
      return { sigma, remaining: 255 * 10 ** (-(await psnr(pairs, estimates)) / 20) };
    },
  );

  #move(place: Place): void {
    const [left, right] = place.map((fraction) => Math.round(255 * clamp(fraction, 0, 1)));
    this.#glide.stop();
    this.host.set({ left, right });
  }

  #toggle(toggled: Term): void {
    const shown = this.host.state.terms;
    this.host.set({ terms: terms.filter((term) => shown.includes(term) !== (term === toggled)) });
  }

  override controls() {
    const { host } = this;
    return html`<div class="row">${this.countSlider(1)}${sliderFor(host, "sigma", { label: "Noise", min: 1, max: 75 })}</div>
      <div class="row">${photoChoice(host)}${this.apartSlider()}</div>`;
  }

  panels() {
    const inference = this.#inference.latest;
    const error = this.#error.latest;
    if (!inference) return {};
    const shown = this.host.state.terms;
    const gain =
      error &&
      `Over all the pairs, the typical error is ${error.sigma} before this step and ${fixed(error.remaining, 1)} after it.`;
    const [noisy, estimate] = [inference.noisy, inference.posterior.estimate].map((pair) =>
      pair.map((pixel) => 255 * pixel),
    );
    const outcome =
      shown.includes("estimate") && this.#glide.remaining === 0 && bayesFinding(noisy, estimate);
    const key = termsPanel(inference, shown, (term) => this.#toggle(term));
    return {
      bayes: bayesPanel(inference, shown, (place) => this.#move(place)),
      terms: html`<div class="stack key">${key}${finding(outcome)}${note(gain)}</div>`,
    };
  }

  override layout(panels: Panels<typeof labels>) {
    return html`<div class="one-plane leading">${panels.bayes}${panels.terms}</div>`;
  }
}
