/** <patchprior-statistics>: what photos have in common, which priors know it, and a prior that is small enough to draw. */
import { unsafeCSS } from "lit";
import { createViews } from "../../ui/view/view.ts";
import { teachingControls } from "../shared/host.ts";
import { type Progress, TeachingFigure } from "../shared/teaching-figure.ts";
import { fields, type StatisticsHost } from "./fields.ts";
import type { PriorName } from "./priors.ts";
import styles from "./statistics.css?inline";
import { BayesView } from "./views/bayes.ts";
import { BowTieView } from "./views/bow-tie.ts";
import { EdgesView } from "./views/edges.ts";
import { EllipsesView } from "./views/ellipses.ts";
import { NeighboursView } from "./views/neighbours.ts";
import { PatchesView } from "./views/patches.ts";
import { SpectrumView } from "./views/spectrum.ts";
import { TailsView } from "./views/tails.ts";

const views = {
  patches: PatchesView,
  neighbours: NeighboursView,
  spectrum: SpectrumView,
  tails: TailsView,
  bowtie: BowTieView,
  edges: EdgesView,
  ellipses: EllipsesView,
  bayes: BayesView,
};

/** For each statistic, the most capable prior that still fails to reproduce it. */
const failingPriors: Record<string, PriorName | undefined> = {
  neighbours: "white",
  spectrum: "white",
  tails: "gaussian",
  bowtie: "laplace",
  edges: "scale-mixture",
};

export class StatisticsFigure extends TeachingFigure<typeof fields> {
  static override fields = fields;
  static override views = views;
  static override controls = {
    ...teachingControls,
    prior: "Choice of prior",
    apart: "Distance of the pixels",
    count: "Number of ellipses",
    train: "Steps of EM",
    sigma: "Noise level",
  };
  static override description = "The statistics of a photo, beside those that a prior predicts";
  static override styles = [TeachingFigure.styles, unsafeCSS(styles)];

  protected readonly views = createViews(views, this as StatisticsHost);

  /** The prior that each view had when the reader left it. */
  readonly #lastPriors = new Map<string, PriorName | "none">();

  /** A test's tab first opens on the prior that fails it, unless the author has fixed the prior. */
  protected override chooseView(view: string): void {
    this.#lastPriors.set(this.state.view, this.state.prior);
    const prior = this.#lastPriors.get(view) ?? failingPriors[view];
    if (prior && this.shows("prior")) this.set({ prior });
    super.chooseView(view);
  }

  protected override get progress(): Progress {
    return { view: "ellipses", exists: this.state.steps > 0, usesPhoto: false };
  }

  /** Takes one step of EM, in the view of the ellipses. */
  step(): void {
    this.set({ view: "ellipses" });
    this.views.ellipses.playback.step();
  }

  /** Takes steps until paused, starting afresh if there are none left. */
  play(): void {
    this.set({ view: "ellipses" });
    this.views.ellipses.playback.play();
  }

  pause(): void {
    this.views.ellipses.playback.pause();
  }
}

customElements.define("patchprior-statistics", StatisticsFigure);
