/** Two samplers' traces, and their effective sample sizes. */
import { chart } from "../../../ui/panels.ts";

export const methods = [
  { method: "gibbs", name: "Gibbs" },
  { method: "hmc", name: "HMC" },
] as const;

/** One sampler's latest draws of z, and the effective sample sizes of z and of the slowest g so far. */
export type Round = { z: number[]; worth: { z: number; g: number } };

export function contrastTracePanel(results: readonly Round[][], sweeps: number) {
  return chart({
    title: "The contrast z, sweep by sweep",
    x: { label: "Time", unit: "sweeps", domain: [0, sweeps] },
    y: { label: "z" },
    series: methods.map(({ name }, index) => ({
      name,
      y: results.flatMap((round) => round[index].z),
      dashed: index === 1,
    })),
  });
}

export function effectiveSizePanel(latest: Round[], sweeps: number) {
  return chart({
    title: "Effective sample size",
    x: { label: "Variable" },
    y: { label: "Independent draws", domain: [0, sweeps] },
    series: methods.map(({ name }, index) => {
      const { z = 0, g = 0 } = latest[index]?.worth ?? {};
      return { name, mark: "bars", x: ["z", "Slowest g"], y: [z, g] };
    }),
  });
}
