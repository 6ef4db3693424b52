/** Step, back, play, speed and reset: as buttons, as keys, and the pace of playing. */
import { html, nothing } from "lit";
import { button, segmented, select } from "../../../ui/controls.ts";
import type { CsmFigure } from "../element.ts";
import { mostSteps } from "../fields.ts";
import { stepsPerSweep } from "./run.ts";

/** The faster speeds show whole sweeps, since single steps would only flicker. */
export const speeds = {
  slow: { label: "1 step a second", rate: 1, sweeps: false },
  medium: { label: "3 steps a second", rate: 3, sweeps: false },
  fast: { label: "5 sweeps a second", rate: 5, sweeps: true },
  fastest: { label: "30 sweeps a second", rate: 30, sweeps: true },
};

const speedNames = Object.keys(speeds) as (keyof typeof speeds)[];

/** Plays until aborted. It waits for each step to be drawn, so a slow device plays slower instead of lagging. */
export async function play(figure: CsmFigure, signal: AbortSignal): Promise<void> {
  for (let last = Number.NEGATIVE_INFINITY; ; ) {
    const now = await figure.nextFrame();
    if (signal.aborted) return;
    const { speed, steps, method } = figure.state;
    const { rate, sweeps } = speeds[speed];
    // Frames do not fall exactly on time, so one that is nearly due counts.
    if (now - last < 1000 / rate - 4 || !figure.derived.isCurrent("moment")) continue;
    if (steps === mostSteps) return figure.pause();
    const stride = sweeps ? stepsPerSweep(method) : 1;
    figure.set({ steps: steps + stride - (steps % stride) });
    last = now;
  }
}

const toggle = (figure: CsmFigure) => (figure.state.playing ? figure.pause() : figure.play());

function changeSpeed(figure: CsmFigure, by: number): void {
  const speed = speedNames[speedNames.indexOf(figure.state.speed) + by];
  if (speed) figure.set({ speed });
}

const shortcuts: Record<string, (figure: CsmFigure) => void> = {
  ArrowRight: (figure) => figure.step(),
  ArrowLeft: (figure) => figure.back(),
  p: toggle,
  r: (figure) => figure.restart(),
  "+": (figure) => changeSpeed(figure, 1),
  "=": (figure) => changeSpeed(figure, 1),
  "-": (figure) => changeSpeed(figure, -1),
};

/** Keys that a slider, a menu or a pad has a use for are left to it. */
export function onKey(figure: CsmFigure, event: KeyboardEvent): void {
  const target = event.target as Element;
  const taken = target.matches("select") || (target.matches("input") && event.key.startsWith("Arrow"));
  const action = shortcuts[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action || taken || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action(figure);
}

export function transport(figure: CsmFigure) {
  const { playing, speed, method } = figure.state;
  const options = speedNames.map((name) => [name, speeds[name].label] as const);
  const methods = [
    ["gibbs", "Gibbs"],
    ["hmc", "HMC"],
  ] as const;
  const buttons = html`
    <div class="buttons">
      ${button({ label: "Back", icon: "back", iconOnly: true, onClick: () => figure.back() })}
      ${button({ label: "Step", icon: "step", kind: "primary", onClick: () => figure.step() })}
      ${button({ label: playing ? "Pause" : "Play", icon: playing ? "pause" : "play", onClick: () => toggle(figure) })}
      ${button({ label: "Reset", icon: "reset", iconOnly: true, onClick: () => figure.restart() })}
    </div>`;
  const pace = select({ label: "Speed", value: speed, options, onChange: (speed) => figure.set({ speed }) });
  const onChange = (method: "gibbs" | "hmc") => figure.set({ method, steps: 0 });
  if (!["play", "method", "seed"].some((control) => figure.shows(control))) return nothing;
  return html`<div class="row transport">
    ${figure.shows("play") ? buttons : nothing}
    <div class="row">
      ${figure.shows("play") ? pace : nothing}
      ${figure.shows("method") ? segmented({ label: "Sampler", value: method, options: methods, onChange }) : nothing}
      ${figure.renderResample("New chain")}
    </div>
  </div>`;
}
