/** The controls that several views share. Each shows only if the `controls` attribute names its group. */
import { html, nothing } from "lit";
import { hasPrior } from "../../engine/index.ts";
import { cleanSamples } from "../../samples/index.ts";
import {
  button,
  filePicker,
  message,
  progress,
  segmented,
  select,
  slider,
  toggle,
} from "../../ui/controls.ts";
import type { Host } from "../../ui/view/host.ts";
import { type SampleName, sampleNames } from "./grey-photo.ts";
import { openingPhoto, type PatchHost, type TeachingHost } from "./host.ts";

/** How a control is tied to one field of the figure's state. */
type Binding<Value> = {
  label: string;
  /** Its group in the `controls` attribute. The default is the field's name. */
  group?: string;
  /** The default sets the field, and nothing else. */
  onChange?: (value: Value) => void;
};

/** The value and the handler of a field's control, or nothing if its group is hidden. */
function bind<State, Name extends keyof State & string>(
  host: Host<State>,
  field: Name,
  { group = field, onChange }: Binding<State[Name]>,
) {
  if (!host.shows(group)) return undefined;
  const setField = (value: State[Name]) => host.set({ [field]: value } as object);
  return { value: host.state[field], onChange: onChange ?? setField };
}

/** A row of buttons that sets a field. `options` has a label for each of the field's values. */
export function choiceFor<State, Name extends keyof State & string>(
  host: Host<State>,
  field: Name,
  choice: Binding<State[Name]> & { options: Record<State[Name] & string, string>; hideLabel?: boolean },
) {
  const bound = bind(host, field, choice);
  const options = Object.entries(choice.options) as [State[Name], string][];
  return bound ? segmented({ ...choice, ...bound, options }) : nothing;
}

/** A slider that sets a field. It starts at 0 unless `min` is given. */
export function sliderFor<Name extends string>(
  host: NoInfer<Host<Record<Name, number>>>,
  field: Name,
  range: Binding<number> & { min?: number; max: number; step?: number; format?: (value: number) => string },
) {
  const bound = bind(host, field, range);
  const { min = 0 } = range;
  return bound ? slider({ ...range, min, value: bound.value, onInput: bound.onChange }) : nothing;
}

/** A tick box that sets a field. */
export function toggleFor<Name extends string>(
  host: NoInfer<Host<Record<Name, boolean>>>,
  field: Name,
  binding: Binding<boolean>,
) {
  const bound = bind(host, field, binding);
  return bound ? toggle({ label: binding.label, checked: bound.value, onChange: bound.onChange }) : nothing;
}

export function resampleButton(host: TeachingHost, label = "Draw again") {
  return host.shows("seed") ? button({ label, icon: "dice", onClick: () => host.resample() }) : nothing;
}

export function photoChoice(host: TeachingHost) {
  if (!host.shows("photo")) return nothing;
  const options = sampleNames.map((name): [SampleName | "own", string] => [name, cleanSamples[name].label]);
  if (host.hasOwnPhoto) options.push(["own", "Your photo"]);
  const value = host.ownPhoto ? "own" : host.state.photo;
  return html`
    ${select<SampleName | "own">({ label: "Photo", value, options, onChange: (photo) => host.choosePhoto(photo) })}
    ${filePicker({ label: "Open a photo", onFiles: ([file]) => host.openPhoto(file) })}
    ${host.running(openingPhoto) ? progress({ label: "Opening", onCancel: () => host.cancel(openingPhoto) }) : nothing}
  `;
}

export function sigmaSlider(host: PatchHost) {
  return sliderFor(host, "sigma", { label: "Noise σ", max: 75 });
}

/** The size of the patches. `onChanged` is called after the reader has chosen the other size. */
export function sideChoice(host: PatchHost, onChanged?: () => void) {
  if (!host.shows("side")) return nothing;
  const options = ([8, 16] as const).map((side) => [side, `${side}×${side}`] as const);
  const onChange = (side: 8 | 16) => {
    if (side === host.state.side) return;
    host.set({ side });
    onChanged?.();
  };
  return segmented({ label: "Patch", value: host.state.side, options, onChange });
}

/** The side of the models to run, which falls back to 8 in the offline edition. */
export function sideOf({ state }: PatchHost): number {
  return hasPrior(`gmm-${state.side}`) ? state.side : 8;
}

/** Tells the reader if this edition has no models of the chosen size. */
export function missingSideNotice(host: PatchHost) {
  const text = "This offline edition leaves out the 16×16 models, so this shows 8×8. The website has both.";
  return sideOf(host) === host.state.side ? nothing : message({ text });
}
