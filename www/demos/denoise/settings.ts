/** The controls that change the selected photo's result: strength, and the rest behind "More". */
import { html, nothing } from "lit";
import { noisySamples } from "../../samples/index.ts";
import { button, segmented, slider, toggle } from "../../ui/controls.ts";
import type { Entry, Settings } from "./entry.ts";
import { fields, mostStrength, type Values } from "./fields.ts";

type Adjust = (changes: Partial<Settings>) => void;

/** The end of the Noise level slider. A longer range would be too coarse for a finger, and Strength can multiply it. */
const mostLevel = 50;

const percent = (part: number) => `${Math.round(100 * part)}%`;

/** The sliders whose values are shown in per cent. */
const percentages = {
  strength: { label: "Strength", max: mostStrength },
  colour: { label: "Colour strength", max: mostStrength },
  grain: { label: "Keep grain", max: 1 },
  sharpen: { label: "Sharpen", max: 1 },
};

function percentSlider(name: keyof typeof percentages, state: Values, adjust: Adjust) {
  const onInput = (value: number) => adjust({ [name]: value });
  return slider({ ...percentages[name], value: state[name], min: 0, step: 0.05, format: percent, onInput });
}

/** The settings that are not the defaults, for a photo's row. */
export function describeChanges(settings: Settings): string {
  const moved = (Object.keys(percentages) as (keyof typeof percentages)[])
    .filter((name) => settings[name] !== fields[name].initial)
    .map((name) => `${percentages[name].label} ${percent(settings[name])}`);
  const others = [
    !settings.impulses && "Stuck pixels kept",
    settings.quality === "best" && "Best",
    settings.level !== undefined && "Noise set by you",
    settings.measure && "Noise measured",
    settings.repairs.length > 0 && "Repaired",
  ];
  return [...moved, ...others].filter(Boolean).join(" · ");
}

export function renderStrength(state: Values, adjust: Adjust) {
  return html`<div class="strength">${percentSlider("strength", state, adjust)}</div>`;
}

type More = {
  state: Values;
  entry: Entry | undefined;
  adjust: Adjust;
  /** Left out while there is no photo to drag a box over. */
  onMeasure?: () => void;
  measuring: boolean;
  /** Left out for a lone photo. `isApplied` says that the others have these settings already. */
  all?: { onApply: () => void; isApplied: boolean };
  onView?: (view: Values["view"]) => void;
  onSample: (sample: Values["sample"]) => void;
};

export function renderMore(more: More) {
  const { state, entry, adjust, all, onView, onSample } = more;
  const samples = Object.entries(noisySamples).map(
    ([name, { label }]) => [name as Values["sample"], label] as const,
  );
  const applied = entry?.box ? "All have these, but not the box." : "All have these settings.";
  return html`<div class="more" role="group" aria-label="More settings" tabindex="-1">
    ${entry ? renderNoise(entry, more) : nothing}
    ${percentSlider("colour", state, adjust)}
    ${percentSlider("grain", state, adjust)}
    ${percentSlider("sharpen", state, adjust)}
    ${toggle({ label: "Fill stuck pixels", checked: state.impulses, onChange: (impulses) => adjust({ impulses }) })}
    ${segmented<Values["quality"]>({
      label: "Quality",
      value: state.quality,
      options: [
        ["fast", "Fast"],
        ["best", "Best (slower)"],
      ],
      onChange: (quality) => adjust({ quality }),
    })}
    ${
      all &&
      html`<div class="row">
        ${button({ label: "Apply to all", icon: all.isApplied ? "check" : undefined, onClick: all.onApply })}
        <span class="caption" role="status">${all.isApplied ? applied : "These are this photo’s own."}</span>
      </div>`
    }
    ${
      onView &&
      html`<div class="section">
        ${segmented({ label: "Show", value: state.view, options: fields.view.options ?? [], onChange: onView })}
      </div>`
    }
    <div class="section">
      ${segmented({
        label: "Samples",
        value: entry && !entry.isOwn ? state.sample : undefined,
        options: samples,
        onChange: (sample) => sample && onSample(sample),
      })}
    </div>
  </div>`;
}

/** The level alone would mislead for a dim 16-bit photo, and for a JPEG, whose blocks it does not count. */
function describeLevel({ info, estimate, settings }: Entry, level: number): string {
  const isDim = estimate && estimate.noise.span < 1;
  const amount = `${level.toFixed(1)} levels of 255${isDim ? ", across the range in use" : ""}.`;
  if (settings.level === 0) return `${amount} The photo is left as it is.`;
  return info?.format === "jpeg" ? `${amount} Any JPEG blocks are removed too.` : amount;
}

function renderNoise(entry: Entry, { adjust, onMeasure, measuring }: More) {
  const { level, measure } = entry.settings;
  const shown = level ?? entry.noise?.level;
  const place = entry.box ? "in the box" : "over the whole photo";
  const origin = level !== undefined ? "Set by you" : measure ? `Measured ${place}` : "Estimated";
  const onWhole = () => adjust({ level: undefined, measure: "whole" });
  const onEstimate = () => adjust({ level: undefined, measure: undefined });
  return html`<div class="noise">
    ${slider({
      label: "Noise level",
      value: shown ?? entry.estimate?.noise.level ?? 0,
      min: 0,
      max: mostLevel,
      step: 0.5,
      format: (value) => (shown === undefined ? "…" : value.toFixed(1)),
      onInput: (level) => adjust({ level, measure: undefined }),
    })}
    <p class="caption numeric">${shown === undefined ? "Not measured yet" : `${origin}: ${describeLevel(entry, shown)}`}</p>
    <div class="row">
      ${button({ label: "Measure here", icon: "box", pressed: measuring, disabled: !onMeasure, onClick: () => onMeasure?.() })}
      ${button({ label: "Whole photo", pressed: measure === "whole", onClick: onWhole })}
      ${button({ label: "Estimate", icon: "reset", pressed: level === undefined && !measure, onClick: onEstimate })}
    </div>
  </div>`;
}
