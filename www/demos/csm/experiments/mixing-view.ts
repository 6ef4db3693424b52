/** The two samplers side by side on one stimulus, with their effective sample sizes. */
import { html } from "lit";
import type { ChainState } from "#wasm/engine";
import type { ChartSpec } from "../../../ui/chart/chart.ts";
import type { CsmFigure } from "../element.ts";
import { stimulusControls, stimulusOf } from "../stimulus.ts";
import { finding, measure } from "./measure.ts";

const [rounds, sweepsInRound] = [25, 8];
const methods = [
  { method: "gibbs", name: "Gibbs" },
  { method: "hmc", name: "HMC" },
] as const;

/** One sampler's latest draws of z, and what all its draws so far are worth. */
type Round = { z: number[]; worth: { z: number; g: number } };

const explanation = `Both samplers explore the same explanations, but not equally fast. Gibbs creeps: with the cells held
  still, z can barely move, and with z held still, neither can they. Hamiltonian Monte Carlo (HMC) averages the cells out
  and strides. The effective sample size says how many independent draws a trace is worth.`;

export function mixingView(figure: CsmFigure) {
  const stimulus = stimulusOf(figure);
  if (!stimulus) return html`${stimulusControls(figure)} ${figure.renderLoading()}`;
  const { results, done, progress } = measure(figure, [stimulus], rounds, async (model) => {
    const pixels = await model.stimulus(stimulus);
    const start = async ({ method }: (typeof methods)[number]) => {
      return { chain: await model.chain(pixels, method, figure.state.seed), states: [] as ChainState[] };
    };
    const runs = await Promise.all(methods.map(start));
    const advance = async ({ chain, states }: (typeof runs)[number]): Promise<Round> => {
      const fresh = await Promise.all(Array.from({ length: sweepsInRound }, () => chain.sweep()));
      states.push(...fresh);
      const worth = (read: (state: ChainState) => number) =>
        model.effectiveSampleSize(Float32Array.from(states, read));
      const strengths = await Promise.all(Array.from(states[0].g, (_, k) => worth(({ g }) => g[k])));
      return {
        z: fresh.map(({ z }) => z),
        worth: { z: await worth(({ z }) => z), g: Math.min(...strengths) },
      };
    };
    return () => Promise.all(runs.map(advance));
  });
  const worth = (index: number) => Math.round(results[rounds - 1][index].worth.z);
  const summary = () =>
    `For z, ${rounds * sweepsInRound} sweeps of Gibbs are worth about ${worth(0)} independent draws, and as many of HMC about ${worth(1)}.`;
  return html`
    ${figure.renderExplanation(explanation)} ${stimulusControls(figure)}
    <patchprior-chart .spec=${traces(results)}></patchprior-chart>
    <div class="columns">
      <patchprior-chart .spec=${sizes(results.at(-1) ?? [])}></patchprior-chart>
      <div class="stack">${finding(done && summary())}<div class="row">${figure.renderResample("Run again")} ${progress}</div></div>
    </div>
    <p class="caption prose">Gibbs is the paper’s sampler. HMC is not in the paper; the experiments here use it.</p>
  `;
}

function traces(results: readonly Round[][]): ChartSpec {
  return {
    title: "The contrast z, sweep by sweep",
    x: { label: "Time", unit: "sweeps", domain: [0, rounds * sweepsInRound] },
    y: { label: "z" },
    series: methods.map(({ name }, index) => ({
      name,
      y: results.flatMap((round) => round[index].z),
      dashed: index === 1,
    })),
  };
}

function sizes(latest: Round[]): ChartSpec {
  return {
    title: "Effective sample size",
    x: { label: "Variable" },
    y: { label: "Independent draws", domain: [0, rounds * sweepsInRound] },
    series: methods.map(({ name }, index) => {
      const { z = 0, g = 0 } = latest[index]?.worth ?? {};
      return { name, mark: "bars", x: ["z", "Slowest g"], y: [z, g] };
    }),
  };
}
