/** Where a stimulus of the reader's own comes from: a spot on a photo, or a drawing. */
import { html } from "lit";
import { button } from "../../../ui/controls.ts";
import { note } from "../../../ui/panels.ts";
import type { GreyPhoto } from "../../shared/grey-photo.ts";
import { imageOf, spotPicker } from "../../shared/panels/spot-picker.ts";
import { type Spot, squareAt } from "../../shared/square.ts";
import { side } from "../sizes.ts";
import { blankDrawing } from "./drawing-pad.ts";

type PhotoSource = { photo?: GreyPhoto; spot: Spot; onChoose: (spot: Spot) => void; menu: unknown };

export function photoSource({ photo, spot, onChoose, menu }: PhotoSource) {
  const label = "The spot to show the model";
  const picker =
    photo &&
    spotPicker({ label, image: imageOf(photo), square: squareAt(photo, spot, side), stride: 2, onChoose });
  return html`<div class="source panel">
    <div>${picker}</div>
    <div class="stack">
      <p class="explanation">Point at a spot. The model sees it whitened, as the retina passes it on: edges remain, and smooth shading goes.</p>
      <div class="row">${menu}</div>
      ${note(photo?.credit)}
    </div>
  </div>`;
}

export function drawingSource(drawing: string, onDraw: (drawing: string) => void) {
  return html`<div class="source panel">
    <patchprior-pad .drawing=${drawing} @draw=${({ detail }: CustomEvent<string>) => onDraw(detail)}></patchprior-pad>
    <div class="stack">
      <p class="explanation">Draw on the pad. The model sees it whitened, as the retina passes it on.</p>
      ${note("By keyboard, the arrow keys move the pen, and draw while Shift is held.")}
      <div class="row">${button({ label: "Clear", icon: "close", onClick: () => onDraw(blankDrawing) })}</div>
    </div>
  </div>`;
}
