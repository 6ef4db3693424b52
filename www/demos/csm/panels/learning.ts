/** The curves that were recorded as the model learned, and what one of its components came to expect. */
import { html, svg } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Cell, History, Portrait, Rebuilt } from "../../../engine/index.ts";
import { chart, picture } from "../../../ui/panels.ts";
import { mean } from "../../shared/numbers.ts";
import type { PairCorrelations } from "../findings.ts";
import { componentCount, side } from "../sizes.ts";
import { patchBox, portraitBars, portraitPicture } from "./cells.ts";

const x = { label: "Step of EM" };

/** The index after the last component stands for the control. */
const shortName = (index: number) => (index < componentCount ? `${index + 1}` : "Control");
const longName = (index: number) => (index < componentCount ? `component ${index + 1}` : "the control");

export function likelihoodPanel({ likelihood, diagonalSteps, controlLikelihood }: History) {
  const ends = [0, likelihood.length - 1];
  const control = { name: "Finished control", x: ends, y: ends.map(() => controlLikelihood) };
  return chart({
    title: "Likelihood of unseen patches",
    x,
    y: { label: "Log-likelihood", unit: "nats a patch" },
    series: [
      { name: "CSM", x: [...likelihood.keys()], y: likelihood },
      { ...control, colour: "muted", dashed: true },
    ],
    rules: [{ axis: "x", value: diagonalSteps }],
  });
}

export function distancePanel({ distance, diagonalSteps }: History) {
  return chart({
    title: "Distance between components",
    x,
    y: { label: "Mean distance", domain: [0, 1] },
    series: [{ name: "CSM", x: [...distance.keys()], y: distance }],
    legend: true,
    rules: [{ axis: "x", value: diagonalSteps }],
  });
}

type Gallery = { cells: Cell[]; portraits: Portrait[]; chosen: number; onChoose: (index: number) => void };

export function gallery({ cells, portraits, chosen, onChoose }: Gallery) {
  const choice = (portrait: Portrait, index: number) =>
    html`<button type="button" class="bare" aria-pressed=${index === chosen} @click=${() => onChoose(index)}
      aria-label=${index < componentCount ? `Component ${index + 1}` : "Control"}>
      ${portraitPicture(cells, portrait)}${shortName(index)}
    </button>`;
  return html`<div class="gallery" role="group" aria-label="Component">${portraits.map(choice)}</div>`;
}

export function linksPanel(cells: Cell[], portrait: Portrait, index: number) {
  const link = ({ cells: pair, correlations }: Portrait["links"][number]) => {
    const [from, to] = pair.map((cell) => cells[cell]);
    const correlation = correlations[index];
    return svg`<path class=${correlation > 0 ? "bar above" : "bar below"} d="M${from.x} ${from.y}L${to.x} ${to.y}"
      stroke-width=${0.8 * Math.abs(correlation)} stroke-dasharray=${correlation > 0 ? "none" : "0.3 0.5"} />`;
  };
  const title = `The cells of ${longName(index)}`;
  return picture({
    title,
    widest: 440,
    body: html`<svg class="map" viewBox=${patchBox} role="img" aria-label="${title}, with lines between its most correlated pairs">
      <g opacity="0.3">${portraitBars(cells, portrait)}</g>${portrait.links.map(link)}
    </svg>`,
    caption:
      "Lines join the most correlated pairs of its most active cells: solid blue if positive, dotted orange if negative.",
  });
}

export function expectedPanel({ samples }: Portrait, index: number) {
  return picture({
    title: "Pictures that it expects",
    widest: 440,
    body: html`<patchprior-patches quiet label="Pictures drawn from ${longName(index)}" side=${side} columns="2"
      .patches=${guard([samples], () => Float32Array.from(samples))}></patchprior-patches>`,
    caption: "Mid grey is zero; each is stretched to its own extremes.",
  });
}

export function closestPairPanel({ links: [{ cells, correlations }] }: Portrait) {
  return chart({
    title: "Its closest pair",
    x: { label: "Component" },
    y: { label: `Correlation of cells ${cells.map((cell) => cell + 1).join(" and ")}`, domain: [-1, 1] },
    series: [
      { name: "Correlation", mark: "bars", x: correlations.map((_, k) => shortName(k)), y: correlations },
    ],
  });
}

/** As on the poster, the two most correlated pairs of each component. */
export function closestPairs(portraits: readonly Portrait[]): PairCorrelations[] {
  const links = portraits.slice(0, componentCount).flatMap(({ links }) => links.slice(0, 2));
  return links.map((link) => {
    const correlations = link.correlations.slice(0, componentCount);
    return { correlations, mean: mean(correlations) };
  });
}

export function spreadPanel(pairs: readonly PairCorrelations[]) {
  return chart({
    title: "Correlations average out",
    x: { label: "Pair of cells", domain: [0, pairs.length + 1] },
    y: { label: "Correlation", domain: [-1, 1] },
    series: [
      {
        name: "In each component",
        mark: "points",
        x: pairs.flatMap(({ correlations }, pair) => correlations.map(() => pair + 1)),
        y: pairs.flatMap(({ correlations }) => correlations),
      },
      { name: "Mean over them", mark: "points", dashed: true, y: pairs.map(({ mean }) => mean) },
    ],
  });
}

export function rebuiltPanel({ learned, rebuilt }: Rebuilt, index: number) {
  const domain = [-1, 1] as const;
  return chart({
    title: "Rebuilt from variances",
    subtitle: longName(index),
    x: { label: "Rebuilt correlation", domain },
    y: { label: "Learned correlation", domain },
    series: [
      { name: "Pairs of pixels", mark: "points", x: rebuilt, y: learned },
      { name: "Equal", x: domain, y: domain, colour: "muted", dashed: true },
    ],
  });
}
