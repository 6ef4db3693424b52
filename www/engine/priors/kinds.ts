// The kinds of prior, in the order of the paper.

export const priorKinds = [
  "white",
  "pca-gaussian",
  "pca-laplace",
  "ica",
  "sparse-coding",
  "gsm",
  "mogsm",
  "karklin-lewicki",
  "gmm",
  "dead-leaves",
] as const;

export type PriorKind = (typeof priorKinds)[number];
