/** What a chart shows, and the same data as a table. */
import type { Table } from "../csv.ts";
import { series as seriesColour } from "../theme.ts";

export type Axis = {
  label: string;
  unit?: string;
  log?: boolean;
  /** Fix this on a live chart, so that the axis holds still. */
  domain?: readonly [number, number];
  ticks?: readonly number[];
  /** The order of the categories, if not that in which the series name them. */
  categories?: readonly string[];
};

export type Series = {
  name: string;
  /** The default is "line". */
  mark?: "line" | "points" | "line-and-points" | "bars";
  /** Numbers, or the names of categories, which run down the side. Left out, it counts from 1. */
  x?: ArrayLike<number> | readonly string[];
  y: ArrayLike<number>;
  /** Half the length of each error bar. */
  error?: ArrayLike<number>;
  /** Draws dashes and hollow points, so that colour is not the only difference between two series. */
  dashed?: boolean;
  /** Which of the theme's series colours to use, from 0, or "muted". The default follows the order. */
  colour?: number | "muted";
};

export type ChartSpec = {
  /** Shown above the chart, and names its files. */
  title: string;
  /** A few words under the title, before the legend, on the page and in the saved drawing. */
  subtitle?: string;
  /** What holds for every point, such as `{ "Patch size": "8x8" }`. Each is a column of the table, and part of a file's name. */
  conditions?: Record<string, string>;
  x: Axis;
  y: Axis;
  series: readonly Series[];
  /** A row of small square pictures beside each category. A narrow chart shows only the end of it. */
  strips?: readonly (ImageData | undefined)[];
  /** Reference lines, such as a true value. */
  rules?: readonly { axis: "x" | "y"; value: number; label?: string }[];
  /** What the error bars are, as a column heading. The default is "Standard error". */
  errorLabel?: string;
  /** By default there is a legend if there are several series. */
  legend?: boolean;
  /** In CSS pixels. A chart of categories is as tall as they need. */
  height?: number;
};

export type Point = { x: number | string; y: number; error: number };

export const ROW_HEIGHT = 26;
export const MARGIN = { top: 26, bottom: 40 };

export function axisTitle({ label, unit }: Axis): string {
  return unit ? `${label} (${unit})` : label;
}

export function colourOf({ colour }: Series, index: number): string {
  return colour === "muted" ? "var(--muted)" : seriesColour(colour ?? index);
}

export function pointsOf({ x, y, error }: Series): Point[] {
  return Array.from(y, (y, index) => ({ x: x?.[index] ?? index + 1, y, error: error?.[index] ?? 0 }));
}

/** The names of the categories, in order. There are none if the x axis is numeric. */
export function categoriesOf({ x, series }: ChartSpec): string[] {
  const named = series.flatMap(({ x }) => (typeof x?.[0] === "string" ? (x as string[]) : []));
  return [...new Set(x.categories ?? named)];
}

export function heightOf(spec: ChartSpec): number {
  const rows = categoriesOf(spec).length;
  return rows > 0 ? rows * ROW_HEIGHT + MARGIN.top + MARGIN.bottom : (spec.height ?? 220);
}

export function fileTitle({ title, conditions = {} }: ChartSpec): string {
  return [title, ...Object.values(conditions)].join(" ");
}

/** One row for each point, in the order of the chart. */
export function tableOf(spec: ChartSpec): Table {
  const { conditions = {}, errorLabel = "Standard error" } = spec;
  const hasErrors = spec.series.some(({ error }) => error);
  const categories = categoriesOf(spec);
  const points = spec.series
    .flatMap((series) => pointsOf(series).map((point) => ({ ...point, series })))
    .sort((first, second) => categories.indexOf(first.x as string) - categories.indexOf(second.x as string));
  return {
    columns: [
      "Series",
      axisTitle(spec.x),
      axisTitle(spec.y),
      ...(hasErrors ? [errorLabel] : []),
      ...Object.keys(conditions),
    ],
    rows: points.map(({ series, x, y, error }) => {
      const errors = hasErrors ? [series.error ? error : ""] : [];
      return [series.name, x, y, ...errors, ...Object.values(conditions)];
    }),
  };
}
