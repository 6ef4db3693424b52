/** A distribution over one variable, with its old and new values marked on the axis. */

import { html, nothing, svg } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Conditional } from "../../../engine/index.ts";

const box = { width: 320, height: 128, left: 10, right: 310, top: 18, axis: 88 };
const bins = 24;
/** Half the width of the longest label, which must stay inside the box. */
const labelMargin = 48;

const short = (value: number) => Number(value.toPrecision(3)).toString().replace("-", "−");

type Marks = { name: string; now: number; was?: number };

export function curve(distribution: Conditional, { name, now, was }: Marks) {
  const { values, density } = withoutTails(distribution);
  const ends = [values[0], values[values.length - 1], now, was ?? now];
  const [least, high] = [Math.min(...ends), Math.max(...ends)];
  const peak = Math.max(...density);
  // An axis that starts just above zero might as well start at zero.
  const low = least > 0 && least < high / 100 ? 0 : least;
  const across = (value: number) => box.left + ((box.right - box.left) * (value - low)) / (high - low || 1);
  const up = (height: number) => box.axis - ((box.axis - box.top) * height) / peak;
  const outline = values.map(
    (value, index) => `L${across(value).toFixed(1)} ${up(density[index]).toFixed(1)}`,
  );
  const label = (kind: string, value: number, y: number) =>
    svg`<text class=${kind} x=${clamp(across(value), labelMargin, box.width - labelMargin)} y=${y}>${kind} ${short(value)}</text>`;
  const range = `The plausible values of ${name} run from ${short(low)} to ${short(high)}.`;
  return html`<svg class="curve" viewBox="0 0 ${box.width} ${box.height}" role="img" aria-label="${range} It is now ${short(now)}.">
    <path class="area" d="M${across(ends[0])} ${box.axis}${outline.join("")}V${box.axis}" />
    <path class="axis" d="M${box.left} ${box.axis}H${box.right}" />
    <text class="end" x=${box.left} y=${box.top - 6} text-anchor="start">${short(low)}</text>
    <text class="end" x=${box.right} y=${box.top - 6} text-anchor="end">${short(high)}</text>
    <path class="end" d="M${box.left} ${box.top}V${box.axis}M${box.right} ${box.top}V${box.axis}" />
    ${was === undefined ? nothing : svg`<circle class="was" cx=${across(was)} cy=${box.axis} r="4.5" />${label("was", was, box.axis + 36)}`}
    <circle class="now" cx=${across(now)} cy=${box.axis} r="5.5" />${label("now", now, box.axis + 21)}
  </svg>`;
}

/** Several variables side by side, each with its old and new value as a share of the height. */
export function moves(was: readonly number[], now: readonly number[]) {
  const up = (share: number) => box.axis + 16 - (box.axis + 8) * share;
  const move = (share: number, index: number) => {
    const x = box.left + ((box.right - box.left) * (index + 0.5)) / now.length;
    return svg`<path class="axis" d="M${x} ${up(was[index])}V${up(share)}" /><circle class="was" cx=${x} cy=${up(was[index])} r="3.5" />
      <circle class="now" cx=${x} cy=${up(share)} r="4.5" /><text x=${x} y=${box.height - 4}>${index + 1}</text>`;
  };
  return html`<svg class="curve" viewBox="0 0 ${box.width} ${box.height}" role="img" aria-label="How far each strength moved">
    <path class="end" d="M${box.left} ${up(0)}H${box.right}" />${now.map(move)}
  </svg>`;
}

/** Leaves out the ends that are too low to see, which would squeeze the rest. */
function withoutTails({ values, density }: Conditional): Conditional {
  const faint = Math.max(...density) / 200;
  const from = Math.max(0, density.findIndex((height) => height > faint) - 1);
  const to = density.findLastIndex((height) => height > faint) + 2;
  return { values: values.slice(from, to), density: density.slice(from, to) };
}

/** The outline of a histogram, in the form of a distribution. It needs at least one sample. */
export function histogram(samples: readonly number[]): Conditional {
  const [low, high] = [Math.floor(Math.min(...samples)), Math.floor(Math.max(...samples)) + 1];
  const counts = new Array<number>(bins).fill(0);
  for (const sample of samples) counts[Math.floor((bins * (sample - low)) / (high - low))]++;
  const edge = (bin: number) => low + ((high - low) * bin) / bins;
  return {
    values: counts.flatMap((_, bin) => [edge(bin), edge(bin + 1)]),
    density: counts.flatMap((count) => [count, count]),
  };
}
