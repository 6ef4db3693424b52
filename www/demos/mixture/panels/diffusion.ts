/** Patches on their way from pure noise, and what the mixture makes of one of them. */
import { html } from "lit";
import type { DiffusionLevel } from "../../../engine/index.ts";
import { painted } from "../../../ui/canvas.ts";
import "../../../ui/patch-grid.ts";
import { chart, picture } from "../../../ui/panels.ts";
import { roundUp } from "../../shared/numbers.ts";
import { mosaic } from "../../shared/panels/mosaic.ts";
import { sampleScale } from "../../shared/panels/sheet.ts";
import { lastTime, mostComponents } from "../fields.ts";
import type { Overview } from "../overview.ts";

/** The diffusion at one `time`. `levels` includes that time, and `followed` is the index of the chosen patch. */
type Moment = { levels: DiffusionLevel[]; time: number; side: number; followed: number };
type Choose = (index: number) => void;

const stepsPerFrame = 5;
const lit = [255, 150, 40];
const unlit = [58, 60, 68];

/** The noisy patches, scaled down so that they seldom exceed the samples' grey scale. With no noise they are unchanged. */
function dimmed({ noisy, sigma }: DiffusionLevel): Float32Array {
  const gain = sampleScale[1] / Math.hypot(sampleScale[1], (2.2 * sigma) / 255);
  return noisy.map((pixel) => gain * pixel);
}

const noiseIn = ({ sigma }: DiffusionLevel) =>
  String(sigma < 10 ? Number(sigma.toFixed(1)) : Math.round(sigma));

type Grid = { label: string; patches: Float32Array; side: number; columns: number; captions?: string[] };

function chooser({ label, patches, side, columns, captions }: Grid, selected: number, onChoose: Choose) {
  const describe = (index: number) => (captions ? `Noise ${captions[index]}` : `Patch ${index + 1}`);
  return html`<patchprior-patches quiet label=${label} .patches=${patches} .side=${side} .scale=${sampleScale}
    .columns=${columns} .captions=${captions} .selected=${selected} .describe=${describe}
    @choose=${({ detail }: CustomEvent<number>) => onChoose(detail)}></patchprior-patches>`;
}

export function filmPanel({ levels, time, side, followed }: Moment, onScrub: Choose) {
  const frames = levels.filter((_, step) => step % stepsPerFrame === 0);
  const area = side * side;
  const patches = Float32Array.from(
    frames.flatMap((level) => [...dimmed(level).subarray(followed * area, (followed + 1) * area)]),
  );
  const title = "One patch, from noise";
  const columns = lastTime / stepsPerFrame + 1;
  const grid = { label: title, patches, side, columns, captions: frames.map(noiseIn) };
  return picture({
    title,
    subtitle: "and the noise left",
    body: chooser(grid, Math.floor(time / stepsPerFrame), (frame) => onScrub(frame * stepsPerFrame)),
  });
}

export function noisyPanel({ levels, time, side, followed }: Moment, onFollow: Choose) {
  const level = levels[time];
  return picture({
    title: `Noise: ${noiseIn(level)}`,
    body: chooser({ label: "Noisy patches", patches: dimmed(level), side, columns: 4 }, followed, onFollow),
    caption: "Choose a patch to follow.",
    widest: 440,
  });
}

export function guessPanel({ levels, time, side, followed }: Moment, onFollow: Choose) {
  const grid = { label: "Best guesses", patches: levels[time].estimate, side, columns: 4 };
  return picture({
    title: "The best guess",
    body: chooser(grid, followed, onFollow),
    caption: "Blank while noise hides everything.",
    widest: 440,
  });
}

export function suspectsPanel({ levels, time, side, followed }: Moment, { components, portraits }: Overview) {
  const total = components.length;
  const shares = levels[time].responsibilities.subarray(followed * total, (followed + 1) * total);
  const best = shares.reduce((most, share) => Math.max(most, share));
  const count = Math.min(total, mostComponents);
  const colourOf = (component: number, pixel: number) => {
    const light = Math.cbrt(shares[component] / best);
    const shade = 0.8 + 0.6 * portraits[component * side * side + pixel];
    return unlit.map((dark, channel) => shade * (dark + light * (lit[channel] - dark)));
  };
  const columns = Math.ceil(Math.sqrt(count));
  const image = mosaic({ count, side, columns, zoom: Math.ceil(24 / side), colourOf });
  const label = `The likeliest is component ${shares.indexOf(best) + 1} of ${total}`;
  return picture({
    title: "The components",
    body: html`<canvas class="suspects" role="img" aria-label=${label} ${painted(image)}></canvas>`,
    key: html`<p class="caption"><b class="lit">Lit</b> ones could be behind the chosen patch.</p>`,
    widest: 440,
  });
}

export function dwindlingPanel({ levels, time, followed }: Moment) {
  const counts = levels.map(({ perplexities }) => perplexities[followed]);
  const past = counts.slice(0, time + 1);
  return chart({
    title: `About ${Math.round(past[time])} still possible`,
    x: { label: "Time", domain: [0, lastTime] },
    y: { label: "Components", domain: [0, roundUp(Math.max(...counts), 10)] },
    series: [{ name: "Perplexity", mark: "line-and-points", colour: 1, x: [...past.keys()], y: past }],
    height: 230,
  });
}
