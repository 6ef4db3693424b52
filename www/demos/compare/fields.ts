/** The state of <patchprior-compare>. */
import { priorKinds } from "../../engine/index.ts";
import { choice, type Field, list, type State, views } from "../../ui/figure/fields.ts";
import { patchFields, type TeachingHost } from "../shared/host.ts";

const kind = choice(priorKinds, "gmm");

export const mostRounds = 200;

/** A letter for each round of the game, l or r, for the side that the player called real. */
const answers: Field<string> = {
  initial: "",
  expected: `at most ${mostRounds} letters, each l or r`,
  parse: (text) => (/^[lr]*$/.test(text) && text.length <= mostRounds ? text : undefined),
};

export const fields = {
  view: views(
    {
      denoise: "Denoise",
      game: "Real or sampled?",
      scores: "Scores",
      models: "Models",
      components: "Components",
      annealing: "Annealing",
    },
    "scores",
  ),
  ...patchFields,
  /** Scores as they are, or as differences from the GMM on the same patches. */
  scale: choice(["absolute", "paired"], "absolute"),
  /** The model whose formula, samples and filters are shown. */
  model: kind,
  /** The models that denoise the crop. */
  models: list(kind, ["pca-gaussian", "ica", "gsm", "gmm"], priorKinds.length),
  /** The models whose scores are charted. */
  scored: list(kind, priorKinds, priorKinds.length),
  /** The models that take turns in the game. */
  opponents: list(kind, ["white", "pca-gaussian", "ica", "gsm", "gmm"], priorKinds.length),
  answers,
};

export type CompareHost = TeachingHost<State<typeof fields>>;
