/** The sampler's own controls. Each shows only if the `controls` attribute names its group. */
import { html, nothing } from "lit";
import { button, select, toggle } from "../../../ui/controls.ts";
import { choiceFor, resampleButton, sliderFor, toggleFor } from "../../shared/controls.ts";
import type { CsmHost } from "../fields.ts";
import { mostNoise } from "../settings.ts";
import { twoDecimals } from "./stimulus-controls.ts";

/** The faster speeds show whole sweeps, since single steps would only flicker. */
export const speeds = {
  slow: { label: "1 step a second", rate: 1, sweeps: false },
  medium: { label: "3 steps a second", rate: 3, sweeps: false },
  fast: { label: "5 sweeps a second", rate: 5, sweeps: true },
  fastest: { label: "30 sweeps a second", rate: 30, sweeps: true },
};
export const speedNames = Object.keys(speeds) as (keyof typeof speeds)[];

export function noiseSlider(host: CsmHost) {
  return sliderFor(host, "noise", { label: "Noise", max: mostNoise, step: 0.05, format: twoDecimals });
}

export function detailsButton(host: CsmHost) {
  if (!host.shows("details")) return nothing;
  const { details } = host.state;
  const onClick = () => host.set({ details: !details });
  return button({ label: "Details", icon: "sliders", expanded: details, onClick });
}

/** How fast the chain plays, how it moves and where it starts. */
export function chainControls(host: CsmHost) {
  const { state } = host;
  const speed = select({
    label: "Speed",
    hideLabel: true,
    value: state.speed,
    options: speedNames.map((name) => [name, speeds[name].label] as const),
    onChange: (speed) => host.set({ speed }),
  });
  const method = choiceFor(host, "method", {
    label: "Sampler",
    hideLabel: true,
    options: { gibbs: "Gibbs", hmc: "HMC" },
    onChange: (method) => host.set({ method, steps: 0 }),
  });
  const together = toggleFor(host, "together", { label: "All g in one step", group: "steps" });
  const start = toggle({
    label: "Random start",
    checked: state.start === "prior",
    onChange: (random) => host.set({ start: random ? "prior" : "posterior", steps: 0 }),
  });
  return html`${host.shows("play") ? speed : nothing} ${method}
    ${host.shows("steps") && !host.presenting ? html`${together} ${start}` : nothing} ${resampleButton(host, "New chain")}`;
}
