/** Likelihood and denoising of the priors, on the same patches. */
import { html } from "lit";
import { loadPrior, type PriorKind, sortByContrast } from "../../../engine/index.ts";
import { message } from "../../../ui/controls.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { choiceFor, sideChoice } from "../../shared/controls.ts";
import { shownPanel } from "../../shared/host.ts";
import { thousands } from "../../shared/numbers.ts";
import { comparisonAt, evaluation, notEvaluated, type Result } from "../evaluation.ts";
import type { CompareHost } from "../fields.ts";
import { scoresFinding } from "../findings.ts";
import { glossed, nameOf } from "../panels/descriptions.ts";
import { denoisingPanel, likelihoodPanel, stripOf } from "../panels/scores.ts";
import { modelChoice } from "./model-toggles.ts";

const labels = { likelihood: "Likelihood", denoising: "Denoising" };

const scales = { absolute: "Scores", paired: "Gap to the GMM" };

/** The strips keep to this size, since the 16x16 models are a download of 15 MB. */
const stripSide = 8;
/** This many samples are drawn and sorted by contrast, and a strip shows every eighth. */
const drawnForStrip = 48;

type Strips = ReadonlyMap<PriorKind, ImageData>;

export class ScoresView extends View<CompareHost, typeof labels> {
  static panels = labels;

  get explanation() {
    return `
      Each row is a model of photographs, with a few of its samples, and two tests on patches that it has never seen.
      Likelihood is how little they surprise it: each extra bit per pixel is a bit saved in a compressed file. Denoising
      is how close it gets to them from noisy copies, in decibels (dB). Further right is better in both.
      ${scoresFinding(this.#models, nameOf)}`;
  }

  /** A chart that is shown alone has no strips of samples, so that it downloads no model. */
  get #hasStrips(): boolean {
    return shownPanel(this.host) === "all";
  }

  readonly #strips = this.task(
    () => ({ scored: this.host.state.scored, seed: this.host.state.seed }),
    async ({ scored, seed }, { signal, report }: Work<Strips>) => {
      const strips = new Map<PriorKind, ImageData>();
      // The charts do not wait for the models.
      report(strips);
      for (const kind of scored) {
        const prior = await loadPrior(`${kind}-${stripSide}`);
        const sorted = await sortByContrast(await prior.sample(drawnForStrip, seed), stripSide);
        const shown = sorted.filter((_, index) => Math.floor(index / stripSide ** 2) % 8 === 6);
        signal.throwIfAborted();
        report(strips.set(kind, stripOf(shown, stripSide)));
      }
      return strips;
    },
    () => this.#hasStrips,
  );

  get #models(): Result[] {
    const { side, scored } = this.host.state;
    return comparisonAt(side)?.models.filter(({ kind }) => scored.includes(kind)) ?? [];
  }

  override controls() {
    const { host } = this;
    return html`<div class="row">
      ${sideChoice(host)}${choiceFor(host, "scale", { label: "Show", options: scales })}${modelChoice(host, "scored")}
    </div>`;
  }

  panels() {
    const { side, scale } = this.host.state;
    const patches = comparisonAt(side)?.patches ?? 0;
    const scores = { models: this.#models, side, patches, paired: scale === "paired" };
    const strips = this.#hasStrips ? (this.#strips.latest ?? new Map()) : undefined;
    if (scores.models.length > 0)
      return { likelihood: likelihoodPanel(scores, strips), denoising: denoisingPanel(scores) };
    const reason = comparisonAt(side) ? message({ text: "No model is chosen." }) : notEvaluated();
    return { likelihood: reason, denoising: reason };
  }

  override layout({ likelihood, denoising }: Panels<typeof labels>) {
    if (this.#models.length === 0) return likelihood;
    return html`<div class="scores leading">${likelihood}${denoising}</div>`;
  }

  override caption() {
    const { side, scale, scored } = this.host.state;
    const comparison = comparisonAt(side);
    if (!comparison) return undefined;
    const efforts = this.#models.flatMap(({ kind, annealing }) =>
      annealing ? `${thousands(annealing.steps)} × ${annealing.particles} for ${nameOf(kind)}` : [],
    );
    const sentences = [
      `Our measurements with our own trained models, not the paper’s numbers: ${thousands(comparison.patches)} patches of
        ${side}×${side} from the Berkeley test photos, means removed, with noise of σ = ${evaluation.sigma}
        (${comparison.noisyPsnr.toFixed(1)} dB before denoising). Error bars are standard errors.`,
      `The models are ${this.#models.map(({ kind }) => glossed(kind)).join(", ")}.`,
      "PSNR is the peak signal-to-noise ratio.",
      this.#hasStrips && `The samples are of the ${stripSide}×${stripSide} models, from faint to strong.`,
      scale === "paired" &&
        "Differences on the same patches are much more certain than the scores themselves.",
      efforts.length > 0 &&
        `Estimated likelihoods come from annealed importance sampling, which errs on the low side. Its steps × particles
          were ${efforts.join(" and ")}; the paper has 10,000 particles.`,
      scored.includes("karklin-lewicki") &&
        `All models have the same lower bound on their variances. Karklin and Lewicki’s model is
          trained here on its likelihood, unlike in the paper, and is bounded afterwards.`,
    ];
    return sentences.filter(Boolean).join(" ");
  }
}
