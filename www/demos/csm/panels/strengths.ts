/** The components, each above a slider that shows its strength and holds it when dragged, and the contrast. */
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { Cell, Clamps, Portrait, State } from "../../../engine/index.ts";
import { icon } from "../../../ui/icons.ts";
import { picture } from "../../../ui/panels.ts";
import { strengthRange } from "../settings.ts";
import { portraitPicture } from "./cells.ts";
import { light } from "./guess.ts";

const [weakest, strongest] = strengthRange;
/** The contrast that fills its meter. */
const fullContrast = 4;

/** A strength's place on its slider, from 0 to 1. Most strengths are small, so the scale is a square root. */
export const shareOf = (strength: number) => Math.min(1, Math.sqrt(strength / strongest));
const strengthAt = (share: number) => Math.max(weakest, Number((strongest * share ** 2).toPrecision(2)));

type Strengths = {
  cells: Cell[];
  portraits: Portrait[];
  state: State;
  lit: string;
  details: boolean;
  clamps: Clamps;
  /** Holds component `k`, from 0, at a strength, or frees it if none is given. Without this, none can be held. */
  onClamp?: (k: number, strength?: number) => void;
};

export function strengthsPanel({ cells, portraits, state, lit, details, clamps, onClamp }: Strengths) {
  const { g, z } = state;
  const strength = (drawn: number, k: number) => {
    const held = k in clamps;
    const value = clamps[k] ?? drawn;
    const drag = (event: Event) => onClamp?.(k, strengthAt((event.target as HTMLInputElement).valueAsNumber));
    const slider = html`<input type="range" min="0" max="1" step="0.01" aria-label="Strength of component ${k + 1}"
      aria-valuetext="${value.toFixed(2)}${held ? ", held" : ""}" .value=${live(shareOf(value).toFixed(2))} @input=${drag} />`;
    const release = html`<button type="button" class="bare caption numeric" title="Free component ${k + 1}"
      aria-label="Free component ${k + 1}" ?disabled=${!onClamp} @click=${() => onClamp?.(k)}>${icon("lock")}${value.toFixed(2)}</button>`;
    return html`<li class="strength ${held ? "held" : ""} ${light(lit === "g" ? "all" : lit, `g${k + 1}`)}">
      <div class="glow" .style=${`--share: ${Math.min(1, 2 * shareOf(value)).toFixed(2)}`}>
        ${guard([portraits], () => portraitPicture(cells, portraits[k]))}
      </div>
      ${onClamp ? slider : meter(shareOf(value))}
      ${held ? release : html`<span class="caption numeric"><i>g</i><sub>${k + 1}</sub> ${value.toFixed(2)}</span>`}
    </li>`;
  };
  return picture({
    title: "Components",
    subtitle: onClamp ? "Drag a g to hold it." : "g, and the contrast z",
    body: html`<ol class="strengths">${Array.from(g, strength)}
      <li class="strength ${light(lit, "z")}">
        <div class="map" aria-hidden="true"><div class="contrast" .style=${`opacity: ${Math.min(1, z / 2).toFixed(2)}`}></div></div>
        ${meter(z / fullContrast)}<span class="caption numeric"><i>z</i> ${z.toFixed(2)}</span>
      </li>
    </ol>`,
    caption:
      details &&
      `Each component is a group of cells that go together, and g is how strongly it is on. The contrast z is one
      dial for the strength of the whole picture.`,
  });
}

function meter(share: number) {
  return html`<div class="meter"><div .style=${`width: ${100 * Math.min(1, share)}%`}></div></div>`;
}
