/** The controls that choose a stimulus. */
import { nothing } from "lit";
import type { Task } from "../../../ui/view/task.ts";
import type { View } from "../../../ui/view/view.ts";
import { choiceFor, photoChoice, sliderFor } from "../../shared/controls.ts";
import type { GreyPhoto } from "../../shared/grey-photo.ts";
import { photoTask } from "../../shared/host.ts";
import type { Spot } from "../../shared/square.ts";
import type { CsmHost } from "../fields.ts";
import { drawingSource, photoSource } from "../panels/sources.ts";
import { mostContrast } from "../settings.ts";
import type { Kind } from "../stimulus.ts";

const common = {
  grating: "Grating",
  plaid: "Plaid",
  contour: "Gapped line",
  photo: "Photo",
  drawing: "Draw",
};

/** For each field that names a stimulus, its values and their labels. */
const kinds = { stimulus: common, behind: { line: "Line", crossed: "Crossed", ...common } };

export const degrees = (angle: number) => `${angle}°`;
export const twoDecimals = (value: number) => value.toFixed(2);

export class StimulusControls {
  readonly #host: CsmHost;
  readonly #field: keyof typeof kinds;
  readonly #photo: Task<GreyPhoto>;

  /** Adds the task that loads the photo to `view`. */
  constructor(view: Pick<View<CsmHost>, "host" | "task">, field: keyof typeof kinds = "stimulus") {
    this.#host = view.host;
    this.#field = field;
    this.#photo = photoTask(view, () => view.host.state[field] === "photo");
  }

  choice() {
    const field = this.#field;
    return choiceFor(this.#host, field, {
      label: "Stimulus",
      hideLabel: true,
      group: "stimulus",
      options: kinds[field] as Record<Kind, string>,
      // A photo or a drawing is first shown as it is, unturned.
      onChange: (kind) =>
        this.#host.set({ [field]: kind, ...(["photo", "drawing"].includes(kind) && { orientation: 0 }) }),
    });
  }

  sliders() {
    const host = this.#host;
    return [
      sliderFor(host, "contrast", { label: "Contrast", max: mostContrast, step: 0.05, format: twoDecimals }),
      sliderFor(host, "orientation", { label: "Orientation", max: 180, format: degrees }),
    ];
  }

  /** The photo to point at or the pad to draw on, if the stimulus comes from one. */
  source() {
    const host = this.#host;
    const kind = host.state[this.#field];
    if (kind === "drawing" && host.shows("stimulus"))
      return drawingSource(host.state.drawing, (drawing) => host.set({ drawing }));
    if (kind !== "photo" || !host.shows("photo")) return nothing;
    const onChoose = (spot: Spot) => host.pointAt(spot);
    return photoSource({ photo: this.#photo.latest, spot: host.state, onChoose, menu: photoChoice(host) });
  }
}
