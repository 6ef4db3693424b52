/** Dead leaves as they fall, a window on them, and their statistics beside a photo's. */
import { html } from "lit";
import { fallenLeaves, statisticsOf } from "../../../engine/index.ts";
import { clockOf, Playback } from "../../../ui/view/playback.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { photoChoice, resampleButton, sliderFor } from "../../shared/controls.ts";
import { photoTask } from "../../shared/host.ts";
import { imageOf } from "../../shared/panels/spot-picker.ts";
import { spectrumChart, spreadChart, tailsChart } from "../../shared/panels/statistics.ts";
import { cut, type Spot, squareAt } from "../../shared/square.ts";
import { fallingSteps } from "../fields.ts";
import type { MixtureHost } from "../host.ts";
import { framedPanel, windowsPanel } from "../panels/falling.ts";
import { playbackWith } from "./controls.ts";

const labels = {
  ground: "The fallen leaves",
  windows: "Through the windows",
  beside: "A photo beside them",
  power: "Power spectrum",
  tails: "Heavy tails",
  bowtie: "The bow tie",
};

const groundSide = 512;
const windowSide = 16;

/** How many leaves have fallen. They come one by one at first, and in the end 1,200 cover the ground several times. */
const leavesAfter = (steps: number) => steps + Math.round(1160 * (steps / fallingSteps) ** 3);

export class FallingView extends View<MixtureHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    Why do photographs have so many flat patches and a few sharp edges? Perhaps just because things hide one another.
    Drop discs of every size at random, like dead leaves, and move the window over them: it mostly sees one leaf, or two
    that meet. The heap looks like no photo. Once the ground is covered, see how near its three curves come to
    the photo’s: that depends on how many sharp edges the photo has.`;

  readonly #photo = photoTask(this);

  readonly #ground = this.task(
    () => ({ steps: this.host.state.fallen, seed: this.host.state.seed }),
    ({ steps, seed }) => fallenLeaves(leavesAfter(steps), { width: groundSide, height: groundSide, seed }),
  );

  readonly #beside = this.task(
    () => ({ picture: this.#photo.value }),
    async ({ picture }) => ({ picture, statistics: await statisticsOf(picture, { seed: 1 }) }),
  );

  readonly #statistics = this.task(
    () => ({ picture: this.#ground.value, contrast: this.#beside.value?.statistics.contrast }),
    ({ picture, contrast }) => statisticsOf(picture, { contrast, seed: 1 }),
  );

  override readonly playback: Playback = new Playback(
    clockOf(this.host, { steps: "fallen", playing: "falling" }),
    {
      last: fallingSteps,
      earliest: () => 0,
      isDrawn: () => this.#statistics.done,
      pace: () => ({ rate: 6 }),
    },
  );

  /** Whether the reader has moved the window. Until then it circles by itself while the leaves fall. */
  #isHeld = false;

  get #spot(): Spot {
    const { x, y, fallen, falling } = this.host.state;
    if (this.#isHeld || !falling) return { x, y };
    const turn = (2 * Math.PI * fallen) / fallingSteps;
    return { x: x + 0.2 * Math.sin(turn), y: y + 0.2 * (1 - Math.cos(turn)) };
  }

  override controls() {
    const { host } = this;
    const scrubber = sliderFor(host, "fallen", {
      label: "Leaves",
      max: fallingSteps,
      group: "play",
      format: (steps) => String(leavesAfter(steps)),
      onChange: (fallen) => host.set({ fallen, falling: false }),
    });
    return html`<div class="row">
      ${playbackWith(host, this.playback, scrubber)}${resampleButton(host, "New leaves")}${photoChoice(host)}
    </div>`;
  }

  panels() {
    const ground = this.#ground.latest;
    const beside = this.#beside.latest;
    const statistics = this.#statistics.latest;
    if (!ground || !beside || !statistics) return {};
    const onChoose = (spot: Spot) => {
      this.#isHeld = true;
      this.host.pointAt(spot);
    };
    const [onLeaves, onPhoto] = [ground, beside.picture].map((picture) => {
      const square = squareAt(picture, this.#spot, windowSide);
      return { image: imageOf(picture), square, onChoose, patch: cut(picture, square).data };
    });
    const sources = [
      { name: "Photo", colour: 0, statistics: beside.statistics },
      { name: "Leaves", colour: 1, statistics },
    ];
    const options = { height: this.host.presenting ? 140 : 210 };
    return {
      ground: framedPanel("Leaves", 1, onLeaves),
      windows: windowsPanel(onLeaves.patch, onPhoto.patch, windowSide),
      beside: framedPanel("Photo", 0, onPhoto),
      power: spectrumChart(sources, { ...options, title: "Fine detail is faint" }),
      tails: tailsChart(sources, { ...options, title: "A few edges are huge" }),
      bowtie: spreadChart(sources, { ...options, title: "Contrast comes in clumps" }),
    };
  }

  override layout({ ground, windows, beside }: Panels<typeof labels>) {
    return html`<div class="grounds">${ground}${windows}${beside}</div>`;
  }

  override below({ power, tails, bowtie }: Panels<typeof labels>) {
    return html`<div class="columns">${power}${tails}${bowtie}</div>`;
  }

  override slide({ ground, windows, power, tails }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1fr 0.4fr 1.3fr"}>
      ${ground}${windows}<div class="stack tight">${power}${tails}</div>
    </div>`;
  }

  override caption() {
    return `A disc’s radius r is drawn in proportion to 1/r³, and each has its own brightness and faint texture. The charts
      measure 8×8 patches, with the leaves scaled to the photo’s contrast. The paper’s model is a miniature of this one,
      with at most two leaves in a patch. ${this.#photo.latest?.credit ?? ""}`;
  }
}
