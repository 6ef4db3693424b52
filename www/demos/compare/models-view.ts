/** One prior at a time: its idea, its formula, its scores, and the patches and filters that it makes. */
import { html, nothing } from "lit";
import { type PriorKind, priorKinds } from "../../engine/priors/kinds.ts";
import { sharedEngine } from "../../engine/workers/engines.ts";
import { segmented } from "../../ui/controls.ts";
import { bundledModel } from "../patches/models.ts";
import { aboutMean, eachStretched, sheet } from "../patches/sheets.ts";
import { descriptions } from "./descriptions.ts";
import type { CompareFigure } from "./element.ts";
import { comparisonAt, plusMinus, type Score } from "./evaluation.ts";

const scale = [-64 / 255, 64 / 255] as const;

const explanation = `
  Each model is a guess at how patches come about. Go through them in order and watch the samples: static becomes
  clouds, then clouds of varied contrast, and at last something with edges. Pretty filters alone are not enough.`;

export function modelsView(figure: CompareFigure) {
  const { model: kind } = figure.state;
  const options = priorKinds.map((kind) => [kind, descriptions[kind].name] as const);
  const onChange = (model: PriorKind) => figure.set({ model });
  return html`
    ${figure.renderMissingSide()}
    ${figure.renderExplanation(explanation)}
    ${figure.shows("model") ? segmented({ label: "Model", hideLabel: true, value: kind, options, onChange }) : nothing}
    <div class="row">${figure.renderSide()}${figure.renderResample()}</div>
    <div class="split" .style=${"--left: 0.72fr"}>${about(kind, figure.side)}${pictures(figure, kind)}</div>
  `;
}

function about(kind: PriorKind, side: number) {
  const { title, idea, formula, symbols, departure } = descriptions[kind];
  const result = comparisonAt(side)?.models.find((model) => model.kind === kind);
  return html`<div class="stack tight">
    <h2>${title}</h2>
    <p>${idea}</p>
    <p class="formula">${formula}</p>
    <dl class="caption">${symbols.map(([symbol, meaning]) => html`<dt>${symbol}</dt><dd>${meaning}</dd>`)}</dl>
    ${result && html`<p class="numeric"><b>${plusMinus(result.bits)}</b> bits/pixel (${result.exact ? "exact" : "estimated"}), <b>${plusMinus(result.psnr)}</b> dB</p>`}
    <p class="caption">Our scores, with standard errors. ${result?.solvers && solvers(result.solvers)} ${departure}</p>
  </div>`;
}

function solvers({ lasso, gradientAscent }: Record<"lasso" | "gradientAscent", Score>): string {
  const [first, second] = [lasso, gradientAscent].map(({ mean }) => mean.toFixed(2));
  return `The PSNR is the better of a lasso solver’s ${first} dB and gradient ascent’s ${second} dB.`;
}

function pictures(figure: CompareFigure, kind: PriorKind) {
  const { side } = figure;
  const { seed } = figure.state;
  const model = bundledModel(kind, side);
  const samples = figure.derived.get("samples", [model, seed], async () => {
    const drawn = await (await model.prior()).sample(64, seed);
    const patches = await (await sharedEngine()).services.sortByContrast(drawn, side);
    return {
      model,
      sheet: sheet({
        title: "Samples",
        patches,
        side,
        scale,
        note: `Sorted by contrast. ${aboutMean(scale)}`,
      }),
    };
  });
  const filters = figure.derived.get("filters", [model], async () => {
    const patches = await (await model.prior()).filters(64);
    const note = `${descriptions[kind].filters} ${eachStretched}`;
    return { model, sheet: sheet({ title: "Filters", patches, side, columns: 8, note }) };
  });
  // Another model's pictures must not stand beside this one's name.
  const current = samples?.model === model && filters?.model === model;
  return current ? html`<div class="pair">${samples.sheet}${filters.sheet}</div>` : figure.renderLoading();
}
