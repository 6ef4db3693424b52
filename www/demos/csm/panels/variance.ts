/** How much the cells fluctuate at each contrast. */
import type { Variability } from "../../../engine/index.ts";
import { chart } from "../../../ui/panels.ts";
import { subjects } from "./results.ts";

export function variancesPanel(contrasts: number[], [ours, control]: Variability[][]) {
  const series = [
    { ...subjects[0], name: "Average cell", y: ours.map(({ all }) => all) },
    { ...subjects[1], name: "The same in the control", y: control.map(({ all }) => all) },
    { name: "The driven cell", colour: 2, y: ours.map(({ driven }) => driven) },
  ];
  const highest = Math.max(1, ...series.flatMap(({ y }) => y));
  return chart({
    title: "Variance at each contrast",
    x: { label: "Contrast", domain: [0, 2] },
    y: { label: "Variance of the potential", domain: [0, Math.ceil(highest)] },
    series: series.map((one) => ({ ...one, mark: "line-and-points", x: contrasts })),
    height: 260,
  });
}

export function idleCellPanel(contrasts: number[], points: Variability[]) {
  const ends = [
    { name: "Blank", y: points[0]?.trace, colour: 1, dashed: true },
    { name: `Contrast ${contrasts.at(-1)}`, y: points[contrasts.length - 1]?.trace, colour: 0 },
  ];
  return chart({
    title: "A cell that the grating does not drive",
    x: { label: "Time", unit: "sweeps" },
    y: { label: "Potential v" },
    // Each is drawn once it has been measured.
    series: ends.filter(({ y }) => y),
    legend: true,
    height: 260,
  });
}
