/** Several plausible answers for one hole, and where they disagree. */
import { nothing } from "lit";
import { type Image, restore } from "../../../engine/index.ts";
import { photoImage } from "../../../ui/canvas.ts";
import type { Work } from "../../../ui/view/task.ts";
import { brushMask } from "../damage.ts";
import { emptyPanel, erase, guessesPanel, spreadImage, spreadPanel } from "../panels/pictures.ts";
import { readStrokes } from "../strokes.ts";
import { RestoreView } from "./restore-view.ts";

const labels = { hole: "What is left", guesses: "Four guesses", spread: "Where they differ" };

const count = 4;
const brush = { label: "Make a hole", width: 44 };

type Guesses = { images: ImageData[]; spread?: ImageData; areExact: boolean };

export class GuessesView extends RestoreView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    No one can know what was in a large hole, so the honest answer is several. Each guess fits the pixels that are left.
    They are closest along a thin scratch and at a hole’s rim, and part ways in its middle. Their spread is a fair measure
    of the error only along a scratch. In a large hole the mixture is overconfident: the truth often lies outside all of
    its guesses.`;

  readonly #damaged = this.task(
    () => ({ scene: this.scene.value, hole: this.host.state.hole }),
    async ({ scene: { clean }, hole }) => erase(clean, brushMask(clean.width, readStrokes(hole))),
  );

  readonly #guesses = this.task(
    () => ({ damaged: this.#damaged.value, prior: this.host.state.prior, seed: this.host.state.seed }),
    async ({ damaged: { clean, hidden }, prior, seed }, { signal, report }: Work<Guesses | null>) => {
      if (!hidden.includes(0)) return null;
      const finished: Image[] = [];
      let shown: Guesses = { images: [], areExact: prior !== "mixture" };
      for (let index = 0; index < count; index++) {
        const onPass = (image: Image) => {
          shown = { ...shown, images: [...shown.images.slice(0, index), photoImage(image)] };
          report(shown);
          return this.host.seen();
        };
        finished.push(
          await restore(clean, { hidden, sigma: 0, prior, seed: count * seed + index, signal, onPass }),
        );
        if (index > 0) shown = { ...shown, spread: spreadImage(finished) };
      }
      this.host.emit("guesses", { prior, exact: shown.areExact, guesses: finished });
      return shown;
    },
  );

  override controls() {
    return this.controlsWith(this.host.shows("damage") ? this.strokeButtons("hole") : nothing);
  }

  panels() {
    const { latest: damaged } = this.#damaged;
    const { latest: guesses } = this.#guesses;
    return {
      hole: damaged && this.brushPanel("hole", brush, damaged),
      guesses:
        guesses === null
          ? emptyPanel(labels.guesses)
          : guesses && guessesPanel(guesses.images, count, guesses.areExact),
      spread: guesses === null ? emptyPanel(labels.spread) : guesses?.spread && spreadPanel(guesses.spread),
    };
  }

  override caption() {
    return this.methodCaption(`The mixture knows only small patches, not faces or objects. Its guesses start as random clouds, and are given noise
      and denoised again and again, which only approximates drawing from it. The map shows their standard deviation, which understates the error in large holes.`);
  }
}
