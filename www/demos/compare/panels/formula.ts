/** One prior in words and symbols, with its scores. */
import { html } from "lit";
import type { PriorKind } from "../../../engine/index.ts";
import { note } from "../../../ui/panels.ts";
import { plusMinus, type Result, type Score } from "../evaluation.ts";
import { descriptions, glossed } from "./descriptions.ts";

export function formulaPanel(kind: PriorKind, result?: Result) {
  const { title, idea, formula, symbols, departure = "" } = descriptions[kind];
  return html`<div class="stack tight">
    <h2>${glossed(kind)}</h2>
    <p class="caption">${title}</p>
    <p class="off-slide">${idea}</p>
    <p class="formula">${formula}</p>
    <dl class="caption">${symbols.map(([symbol, meaning]) => html`<dt>${symbol}</dt><dd>${meaning}</dd>`)}</dl>
    ${result && html`<p class="numeric"><b>${plusMinus(result.bits)}</b> bits/pixel (${result.exact ? "exact" : "estimated"}), <b>${plusMinus(result.psnr)}</b> dB</p>`}
    ${note(`Our scores for likelihood and for denoising, with standard errors. ${result?.solvers ? solvers(result.solvers) : ""} ${departure}`)}
  </div>`;
}

function solvers({ lasso, gradientAscent }: Record<"lasso" | "gradientAscent", Score>): string {
  const [first, second] = [lasso, gradientAscent].map(({ mean }) => mean.toFixed(2));
  return `The denoising score is the better of a lasso solver’s ${first} dB and gradient ascent’s ${second} dB.`;
}
