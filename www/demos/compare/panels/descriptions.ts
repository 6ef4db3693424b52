/** What the figure says about each prior. */
import type { TemplateResult } from "lit";
import type { PriorKind } from "../../../engine/index.ts";
import { tex } from "../../../ui/formula.ts";

type Meaning = readonly [symbol: TemplateResult, meaning: string];

type Description = {
  /** As in the paper, and short enough for an axis on a phone. */
  name: string;
  /** A few plain words to follow the name. */
  gloss: string;
  /** The name in full. */
  title: string;
  idea: string;
  formula: TemplateResult;
  symbols: readonly Meaning[];
  /** What its grid of filters shows. */
  filters: string;
  /** Where our model differs from the paper's. */
  departure?: string;
};

const patch: Meaning = [tex`\mathbf x`, "the patch, with its mean removed"];
const gaussian: Meaning = [
  tex`\mathcal N(\,\cdot\,; \Sigma)`,
  "a Gaussian with mean zero and this covariance",
];
const whitening: Meaning = [tex`W`, "whitening: principal components scaled to unit variance"];
const laplace: Meaning = [tex`\mathcal L`, "the Laplace density: a sharp peak and long tails"];
const weights: Meaning = [tex`\pi`, "weights, which sum to one"];

const floor = "The paper adds a small constant to every variance; we use it as a soft lower bound.";

export const descriptions: Record<PriorKind, Description> = {
  white: {
    name: "White noise",
    gloss: "independent pixels",
    title: "White Gaussian noise",
    idea: "Every pixel is independent of its neighbours. This is the baseline for the other models.",
    formula: tex`p(\mathbf x) \propto \prod_i \mathcal N(x_i; \sigma_i^2)`,
    symbols: [patch, gaussian, [tex`\sigma_i^2`, "the variance of pixel i"]],
    filters: "Single pixels.",
    departure:
      "Once the mean is removed, the paper’s product does not integrate to one, so ours is normalised on patches of mean zero.",
  },
  "pca-gaussian": {
    name: "PCA Gaussian",
    gloss: "one Gaussian",
    title: "Principal components (PCA) with Gaussian coefficients",
    idea: "It knows that neighbouring pixels are alike, so smooth patterns are strong and fine ones weak.",
    formula: tex`p(\mathbf x) = |W| \prod_i \mathcal N((W\mathbf x)_i; 1)`,
    symbols: [patch, whitening, gaussian],
    filters: "The principal components, strongest first.",
  },
  "pca-laplace": {
    name: "PCA Laplace",
    gloss: "heavy tails",
    title: "Principal components (PCA) with Laplace coefficients",
    idea: "The same patterns as one Gaussian, but each is usually near zero and now and then large, as in real photos.",
    formula: tex`p(\mathbf x) = |W| \prod_i \mathcal L((W\mathbf x)_i)`,
    symbols: [patch, whitening, laplace],
    filters: "The principal components, strongest first.",
    departure:
      "As in the paper it denoises with the Gaussian’s Wiener filter, so the two have the same PSNR.",
  },
  ica: {
    name: "ICA",
    gloss: "edge filters",
    title: "Independent component analysis (ICA)",
    idea: "The patterns are chosen so that a patch needs as few of them as possible. They come out like the edge detectors of the visual cortex, yet the scores hardly move.",
    formula: tex`p(\mathbf x) = |W| \prod_i \mathcal L((VW\mathbf x)_i)`,
    symbols: [patch, whitening, [tex`V`, "a learned rotation"], laplace],
    filters: "The patterns that add up to a patch.",
  },
  "sparse-coding": {
    name: "Sparse coding",
    gloss: "twice as many filters",
    title: "Twice-overcomplete sparse coding",
    idea: "A patch is a sum of a few patterns, from a dictionary with twice as many as it has dimensions.",
    formula: tex`W\mathbf x = \Phi \mathbf a + \mathbf n, \quad p(\mathbf a) = \prod_j \mathcal L(a_j)`,
    symbols: [
      patch,
      whitening,
      [tex`\Phi`, "the dictionary"],
      [tex`\mathbf a`, "how much of each pattern"],
      [tex`\mathbf n`, "a little Gaussian noise"],
      laplace,
    ],
    filters: "Part of the dictionary.",
    departure: "Its likelihood is estimated with less annealing than in the paper.",
  },
  gsm: {
    name: "GSM",
    gloss: "one Gaussian at many contrasts",
    title: "Gaussian scale mixture (GSM)",
    idea: "One Gaussian at 16 contrasts. A patch tends to be faint or strong as a whole, and knowing that helps more than anything else.",
    formula: tex`p(\mathbf x) = \sum_{k=1}^{16} \pi_k \, \mathcal N(\mathbf x; z_k^2 \Sigma)`,
    symbols: [patch, gaussian, [tex`z_k`, "a contrast"], weights],
    filters: "The eigenvectors that all contrasts share.",
    departure: floor,
  },
  mogsm: {
    name: "MoGSM",
    gloss: "five Gaussians at many contrasts",
    title: "Mixture of Gaussian scale mixtures (MoGSM)",
    idea: "Five differently shaped Gaussians, each at 8 contrasts, so that a patch can also have a direction.",
    formula: tex`p(\mathbf x) = \sum_{j=1}^{5} \sum_{k=1}^{8} \pi_{jk} \, \mathcal N(\mathbf x; z_{jk}^2 \Sigma_j)`,
    symbols: [patch, gaussian, [tex`\Sigma_j`, "a shape"], [tex`z_{jk}`, "a contrast"], weights],
    filters: "The leading eigenvectors of each shape in turn.",
    departure: floor,
  },
  "karklin-lewicki": {
    name: "Karklin-Lewicki",
    gloss: "a Gaussian for every patch",
    title: "Karklin and Lewicki’s model",
    idea: "A patch is Gaussian, but hidden causes stretch and squeeze its covariance, so there is a different Gaussian for every patch.",
    formula: tex`p(W\mathbf x \mid \mathbf y) = \mathcal N(W\mathbf x; e^A), \quad A = \sum_{j,k} y_j w_{jk} \, \mathbf b_k \mathbf b_k^\top`,
    symbols: [
      patch,
      whitening,
      gaussian,
      [tex`y_j`, "a hidden cause, with a Laplace density"],
      [tex`\mathbf b_k`, "a pattern"],
      [tex`w_{jk}`, "how much cause j strengthens pattern k"],
    ],
    filters: "Some of the patterns.",
    departure:
      "Its variances have the same lower bound as the mixtures’. Its likelihood is estimated with less annealing than in the paper.",
  },
  gmm: {
    name: "GMM",
    gloss: "a mixture of 200 Gaussians",
    title: "Gaussian mixture model (GMM)",
    idea: "Two hundred Gaussians with nothing built in. It finds contrast, textures and edges for itself.",
    formula: tex`p(\mathbf x) = \sum_{k=1}^{200} \pi_k \, \mathcal N(\mathbf x; \Sigma_k)`,
    symbols: [patch, gaussian, [tex`\Sigma_k`, "the covariance of component k"], weights],
    filters: "Each row holds the leading eigenvectors of one component.",
    departure: `${floor} At 16×16 it was trained for fewer steps than in the paper.`,
  },
  "dead-leaves": {
    name: "Dead leaves",
    gloss: "objects that hide one another",
    title: "Mini dead leaves",
    idea: "A patch shows one textured leaf, or two unrelated leaves that meet at a straight edge. It is a mixture of Gaussians written by hand.",
    formula: tex`\mathbf x = \mathbf m \odot (\mu_1 + z_1 \mathbf t_1) + (1 - \mathbf m) \odot (\mu_2 + z_2 \mathbf t_2)`,
    symbols: [
      [tex`\mathbf x`, "the patch, before its mean is removed"],
      [tex`\mathbf m`, "1 where the first leaf shows, and 0 elsewhere"],
      [tex`\mu, z`, "a leaf’s brightness and contrast"],
      [tex`\mathbf t`, "its texture, which is Gaussian"],
    ],
    filters: "Each row holds the leading eigenvectors of one edge.",
    departure:
      "It is not among the supplement’s nine models. The distributions of its choices are fitted to photographs, and may differ from the paper’s.",
  },
};

/** The name with its gloss. */
export const glossed = (kind: PriorKind) => `${descriptions[kind].name} (${descriptions[kind].gloss})`;

export const nameOf = (kind: PriorKind) => descriptions[kind].name;
