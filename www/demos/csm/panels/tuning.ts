/** One cell's response to turned gratings, and how sharp that is at each contrast. */
import type { Tuning } from "../../../engine/index.ts";
import { chart } from "../../../ui/panels.ts";
import { roundUp } from "../../shared/numbers.ts";
import { subjects } from "./results.ts";

export function curvesPanel(contrasts: number[], results: Tuning[]) {
  return chart({
    title: "Tuning curves",
    x: { label: "Orientation from the preferred one", unit: "degrees", domain: [-60, 60] },
    y: { label: "Mean potential" },
    series: results.map(({ offsets, responses }, index) => {
      return { name: `Contrast ${contrasts[index]}`, x: offsets, y: responses, dashed: index % 2 === 1 };
    }),
    legend: true,
    height: 260,
  });
}

export function widthsPanel(contrasts: number[], bySubject: Tuning[][]) {
  const widths = bySubject.map((curves) => curves.map(({ halfWidth }) => halfWidth));
  const domain = [0.9 * Math.min(...contrasts), 1.1 * Math.max(...contrasts)] as const;
  return chart({
    title: "Width of tuning",
    x: { label: "Contrast", log: true, domain, ticks: contrasts },
    y: { label: "Half-width", unit: "degrees", domain: [0, roundUp(Math.max(20, ...widths.flat()), 10)] },
    series: subjects.map((model, index) => ({
      ...model,
      mark: "line-and-points",
      x: contrasts,
      y: widths[index],
    })),
    height: 260,
  });
}
