/** Experiment: noise correlations depend on the stimulus, through the components. */
import { html, nothing } from "lit";
import type { CorrelationResults } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import type { CsmFigure } from "../element.ts";
import { picture } from "../pictures.ts";
import { controlNote, finding, measure, signed, subjects } from "./measure.ts";

const contrast = 0.5;
const [rounds, sweepsInRound] = [15, 4];
const plaidNames = ["Upright plaid", "Turned plaid"];

const explanation = `Show one picture for a while, and pairs of cells fluctuate together: their noise is correlated. In
  this model a different picture switches on different components, and each component ties different cells together.
  So the correlations change with the picture.`;

export function correlationsView(figure: CsmFigure) {
  const { results, done, progress } = measure(figure, [], rounds, async (model) => {
    const experiment = await model.correlations(contrast, figure.state.seed);
    return () => experiment.step(sweepsInRound);
  });
  const latest = results.at(-1);
  const thumbnail = (pixels: number[], index: number) =>
    html`<div class="row"><div class="thumbnail">${picture(plaidNames[index], pixels, "each")}</div><span class="caption">${plaidNames[index]}</span></div>`;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${latest?.plaids.map(thumbnail) ?? nothing} ${figure.renderResample("Run again")} ${progress}</div>
    ${latest ? charts(latest) : figure.renderLoading()} ${finding(done && latest !== undefined && summary(latest))}
    <p class="caption prose">${controlNote} Each plaid, at contrast ${contrast}, is shown twice for ${rounds * sweepsInRound}
      sweeps; the repeat shows how much is sampling error. The pair is the one that changed most in a separate short run.
      Holding g and z at each draw leaves the correlations that the components cause. It takes out the rise and fall that all
      driven cells share as they trade size with z, which the control has too.</p>
  `;
}

function summary({ reports: [ours, control] }: CorrelationResults): string {
  const pair = ({ pairs }: typeof ours) =>
    `${signed(pairs[0].correlation)} to ${signed(pairs[1].correlation)}`;
  const ratio = Math.round(ours.conditional.stimuli / control.conditional.stimuli);
  return `Turning the plaid takes this pair’s correlation from ${pair(ours)}; in the control it goes from ${pair(control)}.
    Over all pairs, with g and z held, correlations change ${ratio} times as much as the control’s.`;
}

function charts(results: CorrelationResults) {
  const specs = [
    strengths(results),
    scatter(results),
    changes(results, "conditional"),
    changes(results, "total"),
  ];
  return html`<div class="split">${specs.map((spec) => html`<patchprior-chart .spec=${spec}></patchprior-chart>`)}</div>`;
}

function strengths({ reports: [ours] }: CorrelationResults): ChartSpec {
  return {
    title: "Which components are on",
    x: { label: "Component" },
    y: { label: "Mean strength g" },
    series: ours.strengths.map((y, plaid) => ({
      name: plaidNames[plaid],
      mark: "bars",
      x: y.map((_, k) => `${k + 1}`),
      y,
    })),
  };
}

function scatter({ cells, reports: [ours] }: CorrelationResults): ChartSpec {
  return {
    title: "One pair of cells",
    x: { label: `Potential of cell ${cells[0] + 1}` },
    y: { label: `Potential of cell ${cells[1] + 1}` },
    series: ours.pairs.map(({ first, second, correlation }, plaid) => {
      return {
        name: `${plaidNames[plaid]}, r = ${signed(correlation)}`,
        mark: "points",
        x: first,
        y: second,
        dashed: plaid === 1,
      };
    }),
    height: 326,
  };
}

function changes({ reports }: CorrelationResults, part: "total" | "conditional"): ChartSpec {
  return {
    title: part === "total" ? "All pairs, in total" : "All pairs, g and z held",
    x: { label: "Compared with" },
    y: { label: "Mean change in correlation" },
    series: subjects.map((subject, index) => {
      const { stimuli, repeats } = reports[index][part];
      return {
        ...subject,
        dashed: false,
        mark: "bars",
        x: ["Other plaid", "Same plaid"],
        y: [stimuli, repeats],
      };
    }),
  };
}
