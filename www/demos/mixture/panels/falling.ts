/** Dead leaves or a photo with a window on it, and what the windows show. */
import { html } from "lit";
import { picture } from "../../../ui/panels.ts";
import { series } from "../../../ui/theme.ts";
import { patchGrid } from "../../shared/panels/sheet.ts";
import { spotPicker } from "../../shared/panels/spot-picker.ts";
import type { Spot, Square } from "../../shared/square.ts";

type Framed = { image: ImageData; square: Square; onChoose: (spot: Spot) => void };

/** Its frame has the colour of its curves in the charts. */
export function framedPanel(title: string, colour: number, { image, square, onChoose }: Framed) {
  const label = `The window on the ${title.toLowerCase()}`;
  const picker = spotPicker({ label, image, square, stride: 4, onChoose });
  return picture({
    title,
    subtitle: "drag the window",
    body: html`<div class="framed" .style=${`background: ${series(colour)}`}>${picker}</div>`,
    widest: 520,
  });
}

export function windowsPanel(leaves: Float32Array, photo: Float32Array, side: number) {
  const patches = Float32Array.of(...leaves, ...photo);
  const labels = ["Leaves", "Photo"];
  const body = patchGrid({ title: "Windows", patches, side, scale: [0, 1], columns: 1, labels });
  return picture({ title: "Zoom", body, widest: 200 });
}
