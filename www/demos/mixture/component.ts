/** Choosing a component, and what the views show of one. */
import { html, nothing } from "lit";
import type { Overview } from "#wasm/engine";
import type { Series } from "../../ui/chart/chart.ts";
import "../../ui/chart/chart.ts";
import type { Model } from "../patches/models.ts";
import { inLevels, percent } from "../patches/sheets.ts";
import type { Mixture, MixtureFigure } from "./element.ts";
import { mostComponents } from "./fields.ts";

export const portraitScale = [-1, 1] as const;
const fullContrast = 50 / 255;

/** The chosen component's index. Until one is chosen it is the heaviest strong edge near the middle. */
export function chosenIn({ side, portraits, deviations, edges }: Mixture, figure: MixtureFigure): number {
  const { component } = figure.state;
  if (component > 0) return Math.min(component, edges.length) - 1;
  const area = side * side;
  const lightShare = (rank: number) =>
    portraits.subarray(rank * area, (rank + 1) * area).filter((value) => value > 0).length / area;
  const strongEdge = edges.findIndex(
    (isEdge, rank) => isEdge && deviations[rank] > fullContrast / 2 && Math.abs(lightShare(rank) - 0.5) < 0.1,
  );
  return strongEdge < 0 || strongEdge >= mostComponents ? 0 : strongEdge;
}

/** The spectrum and leading eigenvectors of one component. */
export async function axesOf(model: Model, index: number, count: number) {
  return (await model.components()).axes(index, count);
}

/** Stretched alike, the gentle gradient of a flat component would look like an edge. */
export function fadeByContrast({ side, portraits, deviations }: Overview): Float32Array {
  const area = side * side;
  const gains = deviations.map((deviation, rank) => {
    const extreme = Math.max(...portraits.subarray(rank * area, (rank + 1) * area).map(Math.abs));
    return Math.min(1, Math.sqrt(deviation / fullContrast)) / extreme;
  });
  return portraits.map((value, index) => value * gains[Math.floor(index / area)]);
}

function chooser(figure: MixtureFigure, mixture: Mixture) {
  const { side, weights, portraits } = mixture;
  if (!figure.shows("component")) return nothing;
  const patches =
    weights.length > mostComponents ? portraits.subarray(0, mostComponents * side ** 2) : portraits;
  return html`<div class="stack tight">
    <h2 class="minor">${weights.length} components <span class="caption">heaviest first</span></h2>
    <patchprior-patches quiet label="Components, heaviest first" .patches=${patches} .side=${side} .scale=${portraitScale}
      .selected=${chosenIn(mixture, figure)} .style=${`--patch-size: ${weights.length > 64 ? "max(24px, 2.7cqw)" : "52px"}`}
      .describe=${(index: number) => `Component ${index + 1}, weight ${percent(weights[index])}`}
      @choose=${({ detail }: CustomEvent<number>) => figure.set({ component: detail + 1 })}></patchprior-patches>
    <p class="caption">Each is shown by its first eigenvector about mid grey, fainter where the component has less contrast.</p>
  </div>`;
}

/** The chooser beside `detail`, or `detail` alone where the chooser is hidden. */
export function besideChooser(figure: MixtureFigure, mixture: Mixture, detail: unknown) {
  return html`<div class=${figure.shows("component") ? "split" : ""} .style=${"--left: 0.72fr"}>
    ${chooser(figure, mixture)}<div class="stack">${detail}</div>
  </div>`;
}

export function spectrumChart(spectra: Record<string, Float32Array>) {
  const series = Object.entries(spectra).map(([name, deviations], index): Series => {
    return { name, y: inLevels(deviations), dashed: index > 0 };
  });
  const y = {
    label: "Standard deviation",
    unit: "grey levels",
    log: true,
    domain: [0.5, 1000],
    ticks: [1, 10, 100, 1000],
  };
  return html`<patchprior-chart .spec=${{ title: "Spectrum", x: { label: "Eigenvector" }, y, series, height: 190 }}></patchprior-chart>`;
}
