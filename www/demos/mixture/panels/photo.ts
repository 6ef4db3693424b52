/** One layer of a photo, with a patch marked on it. */
import { html, nothing } from "lit";
import { progress } from "../../../ui/controls.ts";
import { picture } from "../../../ui/panels.ts";
import { spotPicker } from "../../shared/panels/spot-picker.ts";
import type { Spot, Square } from "../../shared/square.ts";
import { componentKey, surpriseKey } from "./maps.ts";

const layers = {
  noisy: { title: "The noisy photo", key: nothing, caption: "The noise is white, and is added here." },
  denoised: {
    title: "The denoised photo",
    key: nothing,
    caption:
      "Patches that overlap by half are filtered as in the paper, and averaged. The photo denoiser does more.",
  },
  component: { title: "The photo, coloured by component", key: componentKey, caption: "" },
  surprise: { title: "The surprise", key: surpriseKey, caption: "" },
};

type Photo = {
  layer: keyof typeof layers;
  image: ImageData;
  credit: string;
  /** The share of the picture that is finished, while it is being made. */
  fraction?: number;
  square: Square;
  stride: number;
  onChoose: (spot: Spot) => void;
  onHover: (spot: Spot | null) => void;
};

export function photoPanel({ layer, credit, fraction, ...picker }: Photo) {
  const { title, key, caption } = layers[layer];
  const bar =
    fraction === undefined
      ? nothing
      : html`<div class="working">${progress({ label: "Working", fraction })}</div>`;
  return picture({
    title,
    body: html`${spotPicker({ label: "The patch to explain", ...picker })}${bar}`,
    key,
    caption: `${caption} ${credit}`,
    widest: 640,
  });
}
