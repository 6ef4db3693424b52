/** Pixels thrown away, scribbled over or written on, and filled in again. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { segmented, slider } from "../../../ui/controls.ts";
import type { Work } from "../../../ui/view/task.ts";
import { brushMask, scatteredMask, textMask } from "../damage.ts";
import { brushWidths, fields, longestWords, mostMissing } from "../fields.ts";
import {
  type Answer,
  answerPanel,
  damagedPanel,
  type Erased,
  emptyPanel,
  erase,
  imageCanvas,
} from "../panels/pictures.ts";
import { readStrokes } from "../strokes.ts";
import { RestoreView, splittingCaption } from "./restore-view.ts";

const labels = { damaged: "What is left", restored: "Brought back", original: "The original" };

const damages = [
  ["pixels", "Pixels"],
  ["brush", "Brush"],
  ["text", "Text"],
] as const;

export class EraseView extends RestoreView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    The computer sees only what is left. It fills in the rest from its prior: what it has learned about photographs in
    general. It has never seen this one. Erase more, or give it a poorer prior.`;

  readonly #damaged = this.task(
    () => {
      const { damage, missing, strokes, text, seed } = this.host.state;
      return { scene: this.scene.value, damage, missing, strokes, text, seed };
    },
    async ({ scene: { clean }, damage, missing, strokes, text, seed }) => {
      const hidden = {
        pixels: () => scatteredMask(clean.width, missing / 100, seed),
        brush: () => brushMask(clean.width, readStrokes(strokes)),
        text: () => textMask(clean.width, text),
      }[damage]();
      return erase(clean, hidden);
    },
  );

  readonly #answer = this.task(
    () => ({ damaged: this.#damaged.value, prior: this.host.state.prior }),
    async ({ damaged: { clean, hidden }, prior }, work: Work<Answer | null>) =>
      hidden.includes(0) ? this.restoreInPasses(clean, clean, { hidden, sigma: 0, prior }, work) : null,
  );

  protected override get isRandom(): boolean {
    return this.host.state.damage === "pixels";
  }

  override controls() {
    const { host } = this;
    const { damage } = host.state;
    const kinds = segmented({
      label: "Erase",
      value: damage,
      options: damages,
      onChange: (damage) => host.set({ damage }),
    });
    return this.controlsWith(host.shows("damage") ? [kinds, this.#damageControls()] : nothing);
  }

  #damageControls() {
    const { host } = this;
    const { damage, missing, brush, text } = host.state;
    if (damage === "pixels") {
      const format = (share: number) => `${share}%`;
      const onInput = (missing: number) => host.set({ missing });
      return slider({ label: "Thrown away", value: missing, min: 0, max: mostMissing, format, onInput });
    }
    if (damage === "brush") {
      const onInput = (brush: number) => host.set({ brush });
      return [
        slider({ label: "Width", value: brush, ...brushWidths, onInput }),
        this.strokeButtons("strokes"),
      ];
    }
    const type = (event: Event) => host.set({ text: (event.target as HTMLInputElement).value });
    return html`<label class="field words"><span class="label">Words</span>
      <input type="text" maxlength=${longestWords} placeholder=${fields.text.initial} .value=${live(text)} @input=${type} />
    </label>`;
  }

  panels() {
    const { latest: damaged } = this.#damaged;
    const { latest: answer } = this.#answer;
    return {
      damaged: damaged && this.#damagedPanel(damaged),
      restored: answer === null ? emptyPanel(labels.restored) : answer && answerPanel(answer),
      original: this.originalPanel(),
    };
  }

  #damagedPanel(damaged: Erased) {
    const { damage, brush: width } = this.host.state;
    if (damage === "brush") return this.brushPanel("strokes", { label: "Erase", width }, damaged);
    return damagedPanel(imageCanvas("The damaged picture", damaged.image), damaged.hidden);
  }

  override caption() {
    return this.methodCaption(splittingCaption);
  }
}
