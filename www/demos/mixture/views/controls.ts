/** The controls that several views of the mixture share. Each shows only if the `controls` attribute names its group. */
import { html, nothing } from "lit";
import { filePicker, segmented } from "../../../ui/controls.ts";
import type { Playback } from "../../../ui/view/playback.ts";
import type { MixtureHost } from "../host.ts";

export function gridChoice(host: MixtureHost) {
  if (!host.shows("grid")) return nothing;
  const options = ([4, 8, 16] as const).map((grid) => [grid, String(grid * grid)] as const);
  const onChange = (grid: 4 | 8 | 16) => host.set({ grid });
  return segmented({ label: "Samples", value: host.state.grid, options, onChange });
}

export function modelPicker(host: MixtureHost) {
  if (!host.shows("model")) return nothing;
  return filePicker({ label: "Open a model", icon: "plus", onFiles: ([file]) => host.openModel(file) });
}

/** The playback buttons, and a slider along the same timeline. */
export function playbackWith(host: MixtureHost, playback: Playback, slider: unknown) {
  return host.shows("play")
    ? html`${playback.buttons("play")}<div class="scrubber">${slider}</div>`
    : nothing;
}
