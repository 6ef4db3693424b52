/** Draws a chart with Observable Plot. This module is large, so it is only ever imported lazily. */
import {
  barX,
  dot,
  gridX,
  gridY,
  line,
  link,
  type Markish,
  plot,
  rectY,
  ruleX,
  ruleY,
  text,
} from "@observablehq/plot";
import {
  type Axis,
  axisTitle,
  type ChartSpec,
  categoriesOf,
  colourOf,
  heightOf,
  MARGIN,
  type Point,
  pointsOf,
  ROW_HEIGHT,
  type Series,
} from "./spec.ts";

/** The mean width of a character in an axis label, in pixels. */
const CHARACTER_WIDTH = 6.6;
/** About how many pixels lie between two ticks of an axis. */
const TICK_SPACING = { x: 90, y: 55, underCategories: 80 };

const low = ({ y, error }: Point) => y - error;
const high = ({ y, error }: Point) => y + error;

export function draw(spec: ChartSpec, width: number): Element {
  const categories = categoriesOf(spec);
  const layout =
    categories.length > 0 ? horizontalLayout(spec, categories, width) : verticalLayout(spec, width);
  const svg = plot({
    width,
    height: heightOf(spec),
    marginTop: MARGIN.top,
    marginBottom: MARGIN.bottom,
    marginRight: 22,
    ...layout,
  });
  // A strict content security policy forbids the style element; the chart's own sheet replaces it.
  svg.querySelector("style")?.remove();
  return svg;
}

function verticalLayout(spec: ChartSpec, width: number) {
  const xTicks = Math.max(3, Math.round(width / TICK_SPACING.x));
  const yTicks = Math.max(3, Math.round(heightOf(spec) / TICK_SPACING.y));
  return {
    marginLeft: spec.y.log ? 54 : 46,
    x: { ...scale(spec.x, xTicks), labelAnchor: "center" as const, labelOffset: 36 },
    y: { ...scale(spec.y, yTicks), nice: !spec.y.domain && !spec.y.log },
    marks: [
      gridY({ ticks: spec.y.ticks ?? yTicks, stroke: "var(--line)", strokeOpacity: 1 }),
      ...spec.series.flatMap((series, index) => verticalMarks(series, colourOf(series, index))),
      ...(spec.rules ?? []).flatMap(({ axis, value, label }) => rule(axis, value, label)),
    ],
  };
}

function verticalMarks(series: Series, colour: string): Markish[] {
  const points = pointsOf(series);
  const mark = series.mark ?? "line";
  const place = { x: "x", y: "y" };
  const strokeDasharray = series.dashed ? "5 4" : undefined;
  return [
    mark === "bars" ? columns(points, colour) : null,
    mark.startsWith("line")
      ? line(points, { ...place, stroke: colour, strokeWidth: 1.75, strokeDasharray })
      : null,
    series.error ? link(points, { x: "x", y1: low, y2: high, ...errorBar(mark, colour) }) : null,
    mark.endsWith("points")
      ? dot(points, { ...place, r: points.length > 100 ? 1.5 : 3, ...dotStyle(series, colour) })
      : null,
  ];
}

/** Bars on a numeric axis, as wide as the spacing of the first two allows. */
function columns(points: Point[], fill: string): Markish {
  const half = 0.4 * (Number(points[1]?.x) - Number(points[0]?.x) || 1);
  return rectY(points, { x1: ({ x }) => x - half, x2: ({ x }) => x + half, y1: 0, y2: "y", fill });
}

/** Categories run down the side, where their names stay legible on a phone. */
function horizontalLayout(spec: ChartSpec, categories: string[], width: number) {
  const marginLeft = Math.max(...categories.map((name) => name.length)) * CHARACTER_WIDTH + 12;
  const ticks = Math.max(2, Math.round((width - marginLeft) / TICK_SPACING.underCategories));
  // Series that share a category sit side by side in its row.
  const rows = spec.series.flatMap(pointsOf).map(({ x }) => x);
  const lanes = new Set(rows).size < rows.length ? spec.series.length : 1;
  return {
    marginLeft,
    x: { ...scale(spec.y, ticks), nice: !spec.y.domain, labelAnchor: "right" as const, labelOffset: 36 },
    y: { type: "band" as const, domain: categories, label: null, tickSize: 0, padding: 0 },
    marks: [
      gridX({ ticks: spec.y.ticks ?? ticks, stroke: "var(--line)", strokeOpacity: 1 }),
      ...spec.series.flatMap((series, index) =>
        horizontalMarks(series, colourOf(series, index), index % lanes, lanes),
      ),
      ...(spec.rules ?? []).flatMap(({ value, label }) => rule("x", value, label)),
    ],
  };
}

function horizontalMarks(series: Series, colour: string, lane: number, lanes: number): Markish[] {
  const points = pointsOf(series);
  const thickness = (ROW_HEIGHT - 10) / lanes;
  const place = { y: "x", dy: (lane - (lanes - 1) / 2) * thickness };
  const inset = (ROW_HEIGHT - thickness) / 2;
  const bars = series.mark === "bars";
  return [
    bars
      ? barX(points, { ...place, x1: 0, x2: "y", fill: colour, insetTop: inset, insetBottom: inset })
      : null,
    series.error ? link(points, { ...place, x1: low, x2: high, ...errorBar(series.mark, colour) }) : null,
    bars ? null : dot(points, { ...place, x: "y", r: 4, ...dotStyle(series, colour) }),
  ];
}

function errorBar(mark: Series["mark"], colour: string) {
  return { stroke: mark === "bars" ? "var(--ink)" : colour, strokeWidth: 1.25, marker: "tick" as const };
}

function dotStyle({ dashed }: Series, colour: string) {
  return { stroke: colour, fill: dashed ? "var(--paper)" : colour };
}

function rule(axis: "x" | "y", value: number, label?: string): Markish[] {
  const style = { stroke: "var(--muted)", strokeDasharray: "2 3" };
  const words = { text: () => label, fill: "var(--muted)" };
  return axis === "x"
    ? [ruleX([value], style), text([value], { ...words, x: Number, frameAnchor: "top", dy: -13 })]
    : [ruleY([value], style), text([value], { ...words, y: Number, frameAnchor: "right", dy: -8 })];
}

function scale(axis: Axis, tickCount: number) {
  return {
    type: axis.log ? ("log" as const) : ("linear" as const),
    label: axisTitle(axis),
    labelArrow: "none" as const,
    domain: axis.domain,
    ticks: axis.ticks ?? tickCount,
    tickFormat: axis.log ? (axis.ticks ? ",~r" : ",~g") : undefined,
    tickSize: 0,
    tickPadding: 8,
  };
}
