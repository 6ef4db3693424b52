/** The shared controls: templates over native elements, which bring keyboard and screen reader support with them. */
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { type Icon, icon } from "./icons.ts";

type Button = {
  label: string;
  onClick: () => void;
  icon?: Icon;
  /** Shows the icon alone; the label becomes its name and tooltip. */
  iconOnly?: boolean;
  kind?: "primary" | "quiet";
  pressed?: boolean;
  expanded?: boolean;
  disabled?: boolean;
};

export function button({ label, onClick, icon: name, iconOnly, kind, pressed, expanded, disabled }: Button) {
  return html`<button
    type="button"
    class="button ${kind ?? ""} ${iconOnly ? "icon-only" : ""}"
    title=${iconOnly ? label : nothing}
    aria-label=${iconOnly ? label : nothing}
    aria-pressed=${pressed ?? nothing}
    aria-expanded=${expanded ?? nothing}
    ?disabled=${disabled}
    @click=${() => onClick()}
  >${name && icon(name)}${iconOnly ? nothing : html`<span>${label}</span>`}</button>`;
}

/** A cross, for closing, dismissing or removing something. */
export function closeButton(label: string, onClick: () => void) {
  return button({ label, icon: "close", iconOnly: true, kind: "quiet", onClick });
}

type FilePicker = {
  label: string;
  onFiles: (files: File[]) => void;
  multiple?: boolean;
  kind?: "primary";
  icon?: Icon;
};

/**
 * A real file input that looks like a button. It has no `accept`: naming HEIC makes older Safari convert other photos
 * to it, and naming only images makes Chrome on Android use a picker that strips the location.
 */
export function filePicker({ label, onFiles, multiple, kind, icon: name = "photo" }: FilePicker) {
  const pick = (event: Event) => {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would not count as a change.
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
  return html`<label class="button ${kind ?? ""}">
    ${icon(name)}<span>${label}</span>
    <input class="unseen" type="file" ?multiple=${multiple} @change=${pick} />
  </label>`;
}

type Slider = {
  label: string;
  value: number;
  min: number;
  max: number;
  step?: number;
  format?: (value: number) => string;
  onInput: (value: number) => void;
};

export function slider({ label, value, min, max, step = 1, format = String, onInput }: Slider) {
  return html`<label class="field slider">
    <span class="label">${label}</span>
    <input
      type="range"
      min=${min}
      max=${max}
      step=${step}
      aria-valuetext=${format(value)}
      .value=${live(String(value))}
      @input=${(event: Event) => onInput((event.target as HTMLInputElement).valueAsNumber)}
    />
    <span class="value" aria-hidden="true">${format(value)}</span>
  </label>`;
}

type Choice<T> = {
  label: string;
  value: T;
  /** Pairs of a value and its name. */
  options: readonly (readonly [T, string])[];
  onChange: (value: T) => void;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
};

/** One of a few options, all in sight. */
export function segmented<T>({ label, value, options, onChange, hideLabel }: Choice<T>) {
  return html`<div class="field" role="group" aria-label=${label}>
    ${hideLabel ? nothing : html`<span class="label" aria-hidden="true">${label}</span>`}
    <div class="segments">
      ${options.map(
        ([option, name]) =>
          html`<button type="button" aria-pressed=${option === value} @click=${() => onChange(option)}>${name}</button>`,
      )}
    </div>
  </div>`;
}

/** One of many options, in a menu. */
export function select<T>({ label, value, options, onChange, hideLabel }: Choice<T>) {
  const choose = (event: Event) => {
    const chosen = options[(event.target as HTMLSelectElement).selectedIndex];
    if (chosen) onChange(chosen[0]);
  };
  return html`<label class="field">
    <span class=${hideLabel ? "unseen" : "label"}>${label}</span>
    <select aria-label=${label} @change=${choose}>
      ${options.map(([option, name]) => html`<option .selected=${live(option === value)}>${name}</option>`)}
    </select>
  </label>`;
}

type Toggle = { label: string; checked: boolean; onChange: (checked: boolean) => void };

export function toggle({ label, checked, onChange }: Toggle) {
  const change = (event: Event) => onChange((event.target as HTMLInputElement).checked);
  return html`<label class="field toggle">
    <input type="checkbox" .checked=${live(checked)} @change=${change} />${label}
  </label>`;
}

type Progress = {
  label: string;
  /** From 0 to 1. Left out while it is unknown. */
  fraction?: number;
  onCancel?: () => void;
};

export function progress({ label, fraction, onCancel }: Progress) {
  return html`<div class="field progress">
    <span class="label" aria-hidden="true">${label}</span>
    <progress aria-label=${label} value=${fraction ?? nothing}></progress>
    ${onCancel && button({ label: "Cancel", kind: "quiet", onClick: onCancel })}
  </div>`;
}

type Message = {
  text: string;
  kind?: "info" | "error";
  action?: { label: string; onClick: () => void };
  onDismiss?: () => void;
};

/** A sentence that screen readers announce. The text is never read as markup. */
export function message({ text, kind = "info", action, onDismiss }: Message) {
  return html`<div class="message ${kind}">
    ${icon(kind === "error" ? "warning" : "info")}
    <p role=${kind === "error" ? "alert" : "status"}>${text}</p>
    ${action && button(action)}
    ${onDismiss && closeButton("Dismiss", onDismiss)}
  </div>`;
}
