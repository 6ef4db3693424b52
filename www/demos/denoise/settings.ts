/** The controls that change the result: strength, and the rest behind "More". */
import { html, nothing } from "lit";
import { noisySamples } from "../../samples/index.ts";
import { segmented, slider, toggle } from "../../ui/controls.ts";
import type { State } from "../../ui/figure/fields.ts";
import { type Entry, isOwn } from "./entry.ts";
import { type fields, mostStrength } from "./fields.ts";

type Values = State<typeof fields>;
type Change = (changes: Partial<Values>) => void;

function share(label: string, value: number, max: number, onInput: (value: number) => void) {
  return slider({
    label,
    value,
    min: 0,
    max,
    step: 0.05,
    format: (part) => `${Math.round(100 * part)}%`,
    onInput,
  });
}

export function renderStrength(state: Values, change: Change) {
  return share("Strength", state.strength, mostStrength, (strength) => change({ strength }));
}

type More = {
  state: Values;
  change: Change;
  entry: Entry | undefined;
  offersView: boolean;
  onSample?: (sample: Values["sample"]) => void;
};

export function renderMore({ state, change, entry, offersView, onSample }: More) {
  const samples = Object.entries(noisySamples).map(
    ([name, { label }]) => [name as Values["sample"], label] as const,
  );
  return html`<div class="more" role="group" aria-label="More settings">
    ${share("Colour strength", state.colour, mostStrength, (colour) => change({ colour }))}
    ${share("Keep grain", state.grain, 1, (grain) => change({ grain }))}
    ${segmented<Values["quality"]>({
      label: "Quality",
      value: state.quality,
      options: [
        ["fast", "Fast"],
        ["best", "Best (slower)"],
      ],
      onChange: (quality) => change({ quality }),
    })}
    <p class="field">
      <span class="label">Noise found</span>
      <span class="numeric">${entry?.noise ? `${entry.noise.sigma.toFixed(1)} levels of 255` : "Not measured yet"}</span>
    </p>
    ${
      offersView
        ? toggle({
            label: "Show what was removed",
            checked: state.view === "removed",
            onChange: (checked) => change({ view: checked ? "removed" : "result" }),
          })
        : nothing
    }
    ${
      onSample &&
      html`<div class="samples">
        ${segmented({
          label: "Samples",
          value: entry && !isOwn(entry) ? state.sample : undefined,
          options: samples,
          onChange: (sample) => sample && onSample(sample),
        })}
      </div>`
    }
  </div>`;
}
