/** Scores against the effort that went into them: more components, or slower annealing. */
import { chart } from "../../../ui/panels.ts";
import { type ComponentScores, type Estimates, measures, withErrors } from "../evaluation.ts";

export function componentsPanel(title: string, bySide: ComponentScores[], measure: keyof typeof measures) {
  return chart({
    title,
    x: { label: "Components", log: true, ticks: [1, 2, 5, 10, 20, 50, 200] },
    y: measures[measure],
    series: bySide.map(({ side, points }, index) => ({
      name: `${side}×${side}`,
      mark: "line-and-points",
      dashed: index === 1,
      x: points.map(({ components }) => components),
      ...withErrors(points.map((point) => point[measure])),
    })),
    height: 300,
  });
}

export function convergencePanel(title: string, points: Estimates[], effort: "steps" | "particles") {
  const curve = { mark: "line-and-points", x: points.map((point) => point[effort]) } as const;
  const blind = points.map(({ fromPrior }) => fromPrior.mean);
  const fitted = points.map(({ bits }) => bits.mean);
  return chart({
    title,
    x: { label: effort === "steps" ? "Annealing steps" : "Particles", log: true },
    y: { ...measures.bits, label: "Estimated log likelihood" },
    series: [
      { ...curve, name: "From a blind start", colour: 1, y: blind },
      { ...curve, name: "From a fitted start", colour: 0, dashed: true, y: fitted },
    ],
    height: 300,
  });
}
