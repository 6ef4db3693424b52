/** <patchprior-compare>: ten priors scored on the same patches, and set to work on the same crop. */
import { css } from "lit";
import { PatchFigure, patchControls } from "../patches/patch-figure.ts";
import { annealingView } from "./annealing-view.ts";
import { componentsView } from "./components-view.ts";
import { denoiseView } from "./denoise-view.ts";
import { fields } from "./fields.ts";
import { modelsView } from "./models-view.ts";
import { scoresView } from "./scores-view.ts";

const views = {
  scores: scoresView,
  models: modelsView,
  denoise: denoiseView,
  components: componentsView,
  annealing: annealingView,
};

export class CompareFigure extends PatchFigure<typeof fields> {
  static override fields = fields;
  static override controls = { ...patchControls, scale: "Scores or gaps", model: "Choice of models" };
  static override description = "Ten models of natural image patches, compared";
  static override styles = [
    PatchFigure.styles,
    css`
      fieldset { margin: 0; padding: 0; border: 0; }
      fieldset.row { gap: 0 var(--gap); }
      .crops { display: grid; grid-template-columns: repeat(auto-fill, minmax(clamp(120px, 30%, 200px), 1fr)); gap: 14px; align-content: start; }
      .crops figcaption { display: flex; flex-wrap: wrap; gap: 0 8px; justify-content: space-between; margin-top: 4px; }
      .crops strong { color: var(--ink); font-weight: 600; }
      dl { display: grid; grid-template-columns: auto 1fr; gap: 2px 12px; margin: 0; align-items: baseline; }
      dd { margin: 0; }
    `,
  ];

  /** Stops denoising the crop, and keeps the models that have finished. */
  pause(): void {
    this.cancel("race");
  }

  /** Denoises the crop with the chosen models that have not finished. */
  play(): void {
    this.set({ view: "denoise" });
    this.derived.forget("race");
  }

  protected renderView() {
    return views[this.state.view](this);
  }
}

customElements.define("patchprior-compare", CompareFigure);
