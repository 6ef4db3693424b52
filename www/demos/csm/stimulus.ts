/** The stimulus that the figure's state describes, and the controls that change it. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Stimulus } from "#wasm/engine";
import { button, segmented, slider } from "../../ui/controls.ts";
import { greyImage } from "../../ui/patch-grid.ts";
import { cut, type GreyPhoto, squareAt } from "../shared/grey-photo.ts";
import type { Spot } from "../shared/spot-picker.ts";
import "../shared/spot-picker.ts";
import { blankDrawing, drawingPixels } from "./drawing-pad.ts";
import type { CsmFigure } from "./element.ts";
import { mostContrast, side } from "./fields.ts";

/** A square of this side still covers the stimulus however it is turned. */
const turningSide = 34;

const kinds = [
  ["grating", "Grating"],
  ["plaid", "Plaid"],
  ["contour", "Gapped line"],
  ["photo", "Photo"],
  ["drawing", "Draw"],
] as const;

const latest = new WeakMap<CsmFigure, { inputs: unknown[]; stimulus: Stimulus }>();

/** The same object for as long as the stimulus is the same, and none while its photo is being read. */
export function stimulusOf(figure: CsmFigure): Stimulus | undefined {
  const { stimulus: kind, orientation, contrast, drawing, x, y } = figure.state;
  const photo = kind === "photo" ? figure.photo : undefined;
  const inputs = [kind, orientation, contrast, ...(photo ? [photo, x, y] : [kind === "drawing" && drawing])];
  const known = latest.get(figure);
  if (known && inputs.every((input, index) => input === known.inputs[index])) return known.stimulus;
  const pattern =
    kind === "photo"
      ? photo && { picture: spotOf(photo, { x, y }) }
      : kind === "drawing"
        ? { picture: drawingPixels(drawing) }
        : kind;
  if (!pattern) return undefined;
  const stimulus = { pattern, orientation, contrast };
  latest.set(figure, { inputs, stimulus });
  return stimulus;
}

function spotOf(photo: GreyPhoto, spot: Spot): Float32Array {
  const { left, top } = squareAt(photo, spot, side);
  const room = Math.min(left, top, photo.width - side - left, photo.height - side - top);
  const margin = Math.min(room, (turningSide - side) / 2);
  return cut(photo, { left: left - margin, top: top - margin, side: side + 2 * margin }).data;
}

export function stimulusControls(figure: CsmFigure) {
  const { stimulus, contrast, orientation } = figure.state;
  const choose = (stimulus: (typeof kinds)[number][0]) =>
    figure.set(stimulus === "photo" || stimulus === "drawing" ? { stimulus, orientation: 0 } : { stimulus });
  const turn = (orientation: number) => figure.set({ orientation });
  const format = (degrees: number) => `${degrees}°`;
  return html`
    <div class="row">
      ${figure.shows("stimulus") ? segmented({ label: "Stimulus", hideLabel: true, value: stimulus, options: kinds, onChange: choose }) : nothing}
      ${contrastSlider(figure, contrast)}
      ${figure.shows("orientation") ? slider({ label: "Orientation", value: orientation, min: 0, max: 180, format, onInput: turn }) : nothing}
    </div>
    ${stimulus === "photo" && figure.shows("photo") ? photoSource(figure) : nothing}
    ${stimulus === "drawing" && figure.shows("stimulus") ? drawingSource(figure) : nothing}
  `;
}

function contrastSlider(figure: CsmFigure, value: number) {
  if (!figure.shows("contrast")) return nothing;
  const [format, onInput] = [
    (value: number) => value.toFixed(2),
    (contrast: number) => figure.set({ contrast }),
  ];
  return slider({ label: "Contrast", value, min: 0, max: mostContrast, step: 0.05, format, onInput });
}

function photoSource(figure: CsmFigure) {
  const { photo } = figure;
  const picker = (photo: GreyPhoto) => html`<patchprior-spot label="The spot to show the model" stride="2"
    .image=${guard([photo], () => greyImage(photo.data, photo.width, [0, 1]))}
    .square=${squareAt(photo, figure.state, side)}
    @choose=${({ detail }: CustomEvent<Spot>) => figure.pointAt(detail)}></patchprior-spot>`;
  return html`<div class="source panel">
    <div>${photo ? picker(photo) : nothing}</div>
    <div class="stack">
      <p>Point at a spot. The model sees it whitened, as the retina passes it on: edges remain, and smooth shading goes.</p>
      <div class="row">${figure.renderPhotoChoice()}</div>
      <p class="caption">${photo?.credit}</p>
    </div>
  </div>`;
}

function drawingSource(figure: CsmFigure) {
  return html`<div class="source panel">
    <patchprior-pad .drawing=${figure.state.drawing}
      @draw=${({ detail }: CustomEvent<string>) => figure.set({ drawing: detail })}></patchprior-pad>
    <div class="stack">
      <p>Draw on the pad. The model sees it whitened, as the retina passes it on.</p>
      <p class="caption">By keyboard, the arrow keys move the pen, and draw while Shift is held.</p>
      <div class="row">${button({ label: "Clear", icon: "close", onClick: () => figure.set({ drawing: blankDrawing }) })}</div>
    </div>
  </div>`;
}
