/** Experiment: the learning curves, and the correlations that each learned component implies. */
import { html, nothing, svg } from "lit";
import type { Cell, LearningHistory, Portrait } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import { patchBox, portraitBars, portraitPicture } from "../cells.ts";
import type { CsmFigure } from "../element.ts";
import { componentCount, side } from "../fields.ts";
import { type Anatomy, sharedModel } from "../model.ts";
import { controlNote, finding, percent } from "./measure.ts";

const explanation = `The ten components start nearly alike. Each step of learning samples explanations for photographs of
  natural scenes, then nudges the components to make those explanations more probable. They drift apart, each into a
  group of cells that tend to be active together.`;

const nameOf = (index: number) => (index < componentCount ? `${index + 1}` : "Control");

export function learningView(figure: CsmFigure, anatomy: Anatomy) {
  const { seed, component } = figure.state;
  const history = figure.derived.get("history", [], async () => (await sharedModel()).history());
  const portraits = figure.derived.get("portraits", [seed], async () =>
    (await sharedModel()).portraits(seed),
  );
  if (!history || !portraits) return figure.renderLoading();
  const { mean, error, wins, patches } = history.advantage;
  const choice = (
    portrait: Portrait,
    index: number,
  ) => html`<button type="button" aria-pressed=${index + 1 === component}
    aria-label=${index < componentCount ? `Component ${index + 1}` : "Control"} @click=${() => figure.set({ component: index + 1 })}>
    ${portraitPicture(anatomy.cells, portrait)}${nameOf(index)}
  </button>`;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="columns">${curves(history).map((spec) => html`<patchprior-chart .spec=${spec}></patchprior-chart>`)}</div>
    ${finding(`On ${patches} patches of scenes that it never saw, the model’s log-likelihood is ${mean.toFixed(1)} ± ${error.toFixed(1)}
      nats a patch above the control’s, and higher on ${percent(wins / patches)} of them.`)}
    ${figure.shows("component") ? html`<div class="gallery" role="group" aria-label="Component">${anatomy.portraits.map(choice)}</div>` : nothing}
    ${details(figure, anatomy.cells, portraits[component - 1])}
    <p class="caption prose">${controlNote} The curves were recorded while the model trained, which takes minutes. The first
      ${history.diagonalSteps} steps, up to the dotted line, learn variances alone, which the paper does not do. Distance is 1 minus the cosine between two components.</p>
  `;
}

function curves({ likelihood, distance, diagonalSteps, controlLikelihood }: LearningHistory): ChartSpec[] {
  const steps = likelihood.map((_, step) => step);
  const x = { label: "Step of EM" };
  const start = { axis: "x", value: diagonalSteps } as const;
  const control = {
    name: "Finished control",
    x: [0, steps.length - 1],
    y: [controlLikelihood, controlLikelihood],
  };
  return [
    {
      title: "Likelihood of unseen patches",
      x,
      y: { label: "Log-likelihood", unit: "nats a patch" },
      series: [
        { name: "Component mixture", x: steps, y: likelihood },
        { ...control, colour: "muted", dashed: true },
      ],
      rules: [start],
    },
    {
      title: "Distance between components",
      x,
      y: { label: "Mean distance", domain: [0, 1] },
      series: [{ name: "Component mixture", x: steps, y: distance }],
      legend: true,
      rules: [start],
    },
  ];
}

function details(figure: CsmFigure, cells: Cell[], portrait: Portrait) {
  const index = figure.state.component - 1;
  const name = index < componentCount ? `component ${index + 1}` : "the control";
  const link = ({ cells: pair, correlations }: Portrait["links"][number]) => {
    const [[from, to], correlation] = [pair.map((cell) => cells[cell]), correlations[index]];
    return svg`<path class=${correlation > 0 ? "bar above" : "bar below"} d="M${from.x} ${from.y}L${to.x} ${to.y}"
      stroke-width=${0.8 * Math.abs(correlation)} stroke-dasharray=${correlation > 0 ? "none" : "0.3 0.5"} />`;
  };
  const [strongest] = portrait.links;
  const pair: ChartSpec = {
    title: "Its closest pair",
    x: { label: "Component" },
    y: {
      label: `Correlation of cells ${strongest.cells.map((cell) => cell + 1).join(" and ")}`,
      domain: [-1, 1],
    },
    series: [
      {
        name: "Correlation",
        mark: "bars",
        x: strongest.correlations.map((_, k) => nameOf(k)),
        y: strongest.correlations,
      },
    ],
  };
  return html`<div class="columns" .style=${"--column: 230px"}>
    <figure>
      <h2>The cells of ${name}</h2>
      <svg class="map" viewBox=${patchBox} role="img" aria-label="The cells of ${name}, with lines between its most correlated pairs">
        <g opacity="0.3">${portraitBars(cells, portrait)}</g>${portrait.links.map(link)}
      </svg>
      <figcaption>Lines join the most correlated pairs of its most active cells: solid blue if positive, dotted orange if negative.</figcaption>
    </figure>
    <figure>
      <h2>Pictures that it expects</h2>
      <patchprior-patches label="Pictures drawn from ${name}" side=${side} columns="2" .patches=${Float32Array.from(portrait.samples)}></patchprior-patches>
      <div class="row">${figure.renderResample()}</div>
    </figure>
    <patchprior-chart .spec=${pair}></patchprior-chart>
  </div>`;
}
