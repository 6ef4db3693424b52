/** The state of <patchprior-compare>. */
import { priorKinds } from "../../engine/priors/kinds.ts";
import { choice, list, views } from "../../ui/figure/fields.ts";
import { patchFields } from "../patches/patch-figure.ts";

const kind = choice(priorKinds, "gmm");

export const fields = {
  view: views({
    scores: "Scores",
    models: "Models",
    denoise: "Denoise",
    components: "Components",
    annealing: "Annealing",
  }),
  ...patchFields,
  /** Scores as they are, or as differences from the GMM on the same patches. */
  scale: choice(["absolute", "paired"], "absolute"),
  /** The one whose formula, samples and filters are shown. */
  model: kind,
  /** The ones that denoise the crop. */
  models: list(kind, ["pca-gaussian", "ica", "gsm", "gmm"], priorKinds.length),
};
