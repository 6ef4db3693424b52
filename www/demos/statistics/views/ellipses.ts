/** The photo's pairs of pixels under one ellipse, or under several that EM fits. */
import { html, nothing } from "lit";
import { fitPairs } from "../../../engine/index.ts";
import { button } from "../../../ui/controls.ts";
import { Playback } from "../../../ui/view/playback.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { photoChoice } from "../../shared/controls.ts";
import { pick } from "../../shared/host.ts";
import { squareAt } from "../../shared/square.ts";
import { mostSteps } from "../fields.ts";
import { ellipsesPanel, fitPanel, swatch } from "../panels/pairs.ts";
import type { Place } from "../panels/plane.ts";
import { PairsView } from "./pairs-view.ts";

const labels = { ellipses: "The pairs", source: "The photo", fit: "The fit" };

export class EllipsesView extends PairsView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    A picture of two pixels is a point, and a Gaussian is an ellipse. In most photos, one ellipse is too wide for the many
    points on the diagonal, and too narrow for the edges far from it. Expectation-maximisation (EM) fits several by
    repeating two moves: share the points among the ellipses, then refit each ellipse to its share.`;

  readonly #gaussian = this.task(
    () => ({ pairs: this.pairs.value }),
    ({ pairs }) => fitPairs(pairs, { steps: 0 }),
  );

  readonly #fitted = this.task(
    () => ({ pairs: this.pairs.value, ...pick(this.host, "count", "steps", "seed") }),
    async ({ pairs, count, steps, seed }) => {
      const fit = count > 0 ? await fitPairs(pairs, { components: count, steps, seed }) : null;
      if (fit) this.host.emit("step", { steps, bits: fit.bits[steps] });
      return { pairs, fit };
    },
  );

  override readonly playback: Playback = new Playback(this.host, {
    last: mostSteps,
    // Fewer than two ellipses have nothing to learn, so the clock waits for more.
    isDrawn: () => this.#fitted.done && this.host.state.count > 1,
    pace: () => ({ rate: 3 + this.host.state.steps / 2, stride: 1 }),
    earliest: () => 0,
  });

  override controls() {
    const { host } = this;
    const onClick = () => {
      host.resample();
      host.set({ steps: 0 });
      this.playback.play();
    };
    const learning = [
      host.shows("train") ? this.playback.buttons("play") : nothing,
      host.shows("seed") ? button({ label: "New start", icon: "dice", onClick }) : nothing,
    ];
    return html`<div class="row">${this.countSlider(0)}${host.state.count > 1 ? learning : nothing}</div>
      <div class="row">${photoChoice(host)}${this.apartSlider()}</div>`;
  }

  panels() {
    const photo = this.photo.value;
    const fitted = this.#fitted.latest;
    const gaussian = this.#gaussian.latest;
    if (!photo || !fitted || !gaussian) return {};
    const square = squareAt(photo, this.host.state, this.host.state.apart + 1);
    const first = (square.top + Math.floor(square.side / 2)) * photo.width + square.left;
    const chosen: Place = [photo.data[first], photo.data[first + square.side - 1]];
    return {
      ellipses: ellipsesPanel(fitted.pairs, fitted.fit, chosen),
      source: html`<div class="stack tight">${this.windowPanel(square)}<p>${swatch(chosen)}</p></div>`,
      fit: fitted.fit ? fitPanel(fitted.fit.bits, gaussian.bits[0]) : nothing,
    };
  }

  override layout({ ellipses, source, fit }: Panels<typeof labels>) {
    return html`<div class="fitting">${source}${ellipses}${fit}</div>`;
  }
}
