/** Why one patch was denoised as it was: which components could have drawn it, and how much of each pattern was kept. */
import { html } from "lit";
import { chart, picture } from "../../../ui/panels.ts";
import { percent } from "../../shared/numbers.ts";
import { patchGrid, sheet } from "../../shared/panels/sheet.ts";
import { type Overview, portraitScale } from "../overview.ts";

const mostCandidates = 6;
const mostAxes = 8;

type Versions = Record<"noisy" | "denoised" | "clean", Float32Array> & { side: number; bits: number };

export function versionsPanel({ side, noisy, denoised, clean, bits }: Versions) {
  const title = "This patch";
  const patches = Float32Array.of(...noisy, ...denoised, ...clean);
  return picture({
    title,
    subtitle: `Surprise: ${bits.toFixed(1)} bits per pixel.`,
    widest: 440,
    body: html`<div class="versions">
      ${patchGrid({ title, patches, side, scale: [0, 1], columns: 3, labels: ["Noisy", "Denoised", "Original"] })}
    </div>`,
    caption: "Black is 0 and white is 255.",
  });
}

/** The most responsible components, the first of which is the chosen one. */
export function candidatesPanel({ portraits, side }: Overview, responsibilities: Float32Array) {
  const area = side * side;
  const ranks = [...responsibilities.keys()]
    .filter((rank) => responsibilities[rank] > 0)
    .sort((a, b) => responsibilities[b] - responsibilities[a])
    .slice(0, mostCandidates);
  const share = (value: number) => (value < 0.001 ? "<0.1%" : value > 0.995 ? ">99%" : percent(value));
  const portraitOf = (rank: number) => [...portraits.subarray(rank * area, (rank + 1) * area)];
  return sheet({
    title: "Which component suits it?",
    patches: Float32Array.from(ranks.flatMap(portraitOf)),
    side,
    scale: portraitScale,
    columns: mostCandidates,
    labels: ranks.map((rank) => `#${rank + 1}\n${share(responsibilities[rank])}`),
  });
}

type Kept = { side: number; component: number; axes: Float32Array; gains: Float32Array };

export function keptPanel({ side, component, axes, gains }: Kept) {
  return sheet({
    title: `What component ${component + 1} keeps`,
    patches: axes.subarray(0, mostAxes * side ** 2),
    side,
    columns: mostAxes,
    labels: Array.from(gains.subarray(0, mostAxes), (gain) => `${Math.round(100 * gain)}%`),
    caption: "The patterns that it expects most (its eigenvectors), and the share of each that survives.",
  });
}

export function shrinkagePanel(gains: Float32Array) {
  return chart({
    title: "Shrinkage",
    x: { label: "Pattern, from the most expected" },
    y: { label: "Kept", unit: "%", domain: [0, 100] },
    series: [{ name: "Wiener gain", mark: "bars", y: Array.from(gains, (gain) => 100 * gain) }],
    height: 160,
  });
}
