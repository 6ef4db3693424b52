/** Charts that set the statistics of several sets of patches side by side, such as a photo and a prior's samples. */
import type { Statistics } from "../../../engine/index.ts";
import type { ChartSpec, Series } from "../../../ui/chart/chart.ts";
import { chart } from "../../../ui/panels.ts";

/** What `statisticsOf` found for one set of patches. In a chart the first set is drawn solid, and the others dashed. */
export type Measured = { name: string; statistics: Statistics; colour: number };

type Options = Partial<Pick<ChartSpec, "title" | "height" | "rules" | "legend">>;
type Curve = readonly [x: Float32Array, y: Float32Array];

/** A value of 0 stands for an empty bin, which a logarithmic axis cannot show. */
function seriesOf(
  measured: readonly Measured[],
  curve: (statistics: Statistics) => Curve,
  keepsZeros = false,
) {
  return measured.map(({ name, statistics, colour }, index): Series => {
    const [x, y] = curve(statistics);
    const isKept = (_: number, bin: number) => keepsZeros || y[bin] > 0;
    return {
      name,
      colour,
      x: x.filter(isKept),
      y: y.filter(isKept),
      mark: "line-and-points",
      dashed: index > 0,
    };
  });
}

const times = (factor: number, values: Float32Array) => values.map((value) => factor * value);

export function spectrumChart(measured: readonly Measured[], options: Options = {}) {
  const series = seriesOf(measured, ({ spectrum }) => [
    spectrum.frequencies,
    times(255 ** 2, spectrum.power),
  ]);
  const powers = series.flatMap(({ y }) => Array.from(y, Math.log10));
  const [low, high] = [Math.floor(Math.min(1, ...powers)), Math.ceil(Math.max(2, ...powers))];
  const ticks = Array.from({ length: high - low + 1 }, (_, decade) => 10 ** (low + decade));
  return chart({
    title: "Power spectrum",
    x: { label: "Broad to fine", unit: "cycles/pixel", log: true, ticks: ticksOf(measured) },
    y: { label: "Power", unit: "grey levels²", log: true, domain: [10 ** low, 10 ** high], ticks },
    series,
    legend: true,
    ...options,
  });
}

function ticksOf([{ statistics }]: readonly Measured[]): number[] {
  return [0.01, 0.02, 0.05, 0.1, 0.2, 0.4].filter((tick) => tick >= statistics.spectrum.frequencies[0]);
}

export function tailsChart(measured: readonly Measured[], options: Options = {}) {
  return chart({
    title: "Responses of the edge filter",
    x: { label: "Response", unit: "standard deviations", domain: [-8, 8] },
    y: { label: "Patches", unit: "%", log: true, domain: [0.002, 100], ticks: [0.01, 0.1, 1, 10, 100] },
    series: seriesOf(measured, ({ tails }) => [tails.centres, times(100, tails.shares)]),
    legend: true,
    ...options,
  });
}

/** The outline of the bow tie. */
export function spreadChart(measured: readonly Measured[], options: Options = {}) {
  return chart({
    title: "Spread of the bar filter",
    x: { label: "Edge filter", unit: "standard deviations" },
    y: { label: "Spread", unit: "standard deviations", domain: [0, 4] },
    series: seriesOf(measured, ({ bowTie }) => [bowTie.columns, bowTie.spreads]),
    legend: true,
    ...options,
  });
}

export function edgesChart(measured: readonly Measured[], options: Options = {}) {
  return chart({
    title: "How edge-like the strong patches are",
    x: { label: "From no direction (0) to a straight edge (1)", domain: [0, 1] },
    y: { label: "Strong patches", unit: "%" },
    series: seriesOf(measured, ({ edges }) => [edges.centres, times(100, edges.shares)], true),
    legend: true,
    ...options,
  });
}
