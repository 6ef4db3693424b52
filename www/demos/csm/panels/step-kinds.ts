/** What each kind of step does, in words and in symbols. */
import { html, type TemplateResult } from "lit";
import { tex } from "../../../ui/formula.ts";
import type { Node } from "./graph.ts";

export type StepKind = {
  /** The nodes of the graph that the step draws. */
  lit: readonly Node[];
  words: string;
  formula: TemplateResult;
  symbols: TemplateResult;
};

const symbols = {
  x: [tex`x`, "the stimulus"],
  v: [tex`v`, "the cells’ potentials"],
  z: [tex`z`, "the contrast"],
  g: [tex`g_k`, "the strength of component k"],
  C: [tex`C_k`, "that component’s covariance"],
  mixed: [tex`C_v=\sum_k g_k C_k`, "their weighted sum"],
  A: [tex`A`, "the cells’ filters, as pictures"],
  noise: [tex`\sigma`, "the variance of pixel noise"],
  normal: [tex`\mathcal{N}(m, P)`, "Gaussian: mean m, covariance P"],
  prior: [tex`p(\cdot)`, "how probable a value is before looking"],
  rest: [tex`g_{\text{rest}}`, "the other nine strengths"],
  identity: [tex`I`, "the identity matrix"],
  given: [tex`a \mid b`, "a, given b"],
  determinant: [tex`|C_v|`, "its determinant, a measure of spread"],
} as const;

function glossary(...names: (keyof typeof symbols)[]) {
  return html`<dl>${names.map((name) => html`<div><dt>${symbols[name][0]}</dt><dd>${symbols[name][1]}</dd></div>`)}</dl>`;
}

const model = {
  formula: html`${tex`v \sim \mathcal{N}(0, C_v)`} ${tex`x \sim \mathcal{N}(z A v, \sigma I)`}`,
  symbols: glossary("x", "v", "z", "g", "C", "mixed", "A", "noise", "identity", "normal"),
};

const strength = {
  lit: ["g"] as const,
  formula: tex`p(g_k \mid v, g_{\text{rest}}) \propto p(g_k) \, |C_v|^{-1/2} \, e^{-v^\top C_v^{-1} v / 2}`,
  symbols: glossary("v", "g", "rest", "C", "mixed", "determinant", "prior", "given"),
};

export const stepKinds = {
  start: {
    ...model,
    lit: [],
    words:
      "Only the stimulus is seen. The cells, components and contrast behind it are a guess, and each step draws one part again.",
  },
  jump: {
    ...model,
    lit: ["g", "v", "z"],
    words:
      "The old guess explained the old stimulus, so the chain took one long jump to a guess that suits this one.",
  },
  clamp: {
    ...model,
    lit: ["v"],
    words:
      "A strength that you hold is treated as known, like the stimulus. The cells were drawn again to suit both.",
  },
  sweeps: {
    ...model,
    lit: [],
    words:
      "The chain never settles on one answer. It visits each as often as it is probable, so its guesses pile up into the posterior.",
  },
  v: {
    lit: ["v"],
    words:
      "Hold g and z still. Which cells would match the stimulus, and suit the components that are on? Pick one answer at random.",
    formula: html`${tex`v \mid x,g,z \sim \mathcal{N}(\tfrac{z}{\sigma} P A^\top x, P)`}
      ${tex`P = (\tfrac{z^2}{\sigma} A^\top A + C_v^{-1})^{-1}`}`,
    symbols: glossary("x", "v", "z", "g", "C", "mixed", "A", "noise", "normal", "given"),
  },
  g: {
    ...strength,
    words:
      "Hold all else still. How strong must this component be to account for the cells? Pick at random, likelier where the curve is high.",
  },
  strengths: {
    ...strength,
    words:
      "Hold the cells still. How strong must each component be to account for them? Pick each in turn, at random.",
  },
  z: {
    lit: ["z"],
    words:
      "Hold the cells still. Which contrast makes their picture match the stimulus? Pick at random, likelier where the curve is high.",
    formula: tex`p(z \mid x, v) \propto p(z) \, e^{-\lVert x - z A v \rVert^2 / 2\sigma}`,
    symbols: glossary("x", "v", "z", "A", "noise", "prior", "given"),
  },
  all: {
    lit: ["g", "v", "z"],
    words:
      "Hamiltonian Monte Carlo averages the cells out, moves g and z by the gradient of their probability, then draws the cells to suit.",
    formula: html`${tex`p(g, z \mid x) \propto p(g) \, p(z) \, p(x \mid g, z)`}
      ${tex`x \mid g, z \sim \mathcal{N}(0, z^2 A C_v A^\top + \sigma I)`}`,
    symbols: glossary("x", "z", "g", "C", "mixed", "A", "noise", "identity", "normal", "prior"),
  },
} satisfies Record<string, StepKind>;
