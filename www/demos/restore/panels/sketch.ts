/** <patchprior-sketch>: a square picture to draw strokes on, by pointer or by keyboard. */
import { css, html, LitElement, nothing, svg } from "lit";
import { clamp } from "../../../common/clamp.ts";
import { painted } from "../../../ui/canvas.ts";
import { type Steering, steered } from "../../../ui/steering.ts";
import { type Point, padSide, type Stroke } from "../strokes.ts";

/** With `extendsLast`, the stroke replaces the last one, since the keys have drawn that one further. */
export type Drawn = { stroke: Stroke; extendsLast: boolean };

type Sketch = { label: string; image: ImageData; width: number; ink: string; onDraw: (drawn: Drawn) => void };

export function sketch({ label, image, width, ink, onDraw }: Sketch) {
  return html`<patchprior-sketch label=${label} .image=${image} .width=${width} .style=${`color: ${ink}`}
    @draw=${({ detail }: CustomEvent<Drawn>) => onDraw(detail)}></patchprior-sketch>`;
}

/** How far an arrow key moves the pen. */
const keyStep = 8;
/** Points nearer than this add to a link's length, and little to the line. */
const leastStep = 4;

const inside = (x: number, y: number): Point => [
  clamp(Math.round(x), 0, padSide),
  clamp(Math.round(y), 0, padSide),
];

class SketchPad extends LitElement {
  static override properties = {
    label: {},
    image: { attribute: false },
    width: { type: Number },
    pen: { state: true },
    dragged: { state: true },
  };

  static override styles = css`
    :host { display: block; }
    div { position: relative; cursor: crosshair; touch-action: none; }
    div:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
    canvas { display: block; width: 100%; }
    svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; }
    polyline { stroke: currentColor; stroke-linecap: round; stroke-linejoin: round; }
    circle { stroke: #fff; filter: drop-shadow(0 0 1px #000); visibility: hidden; }
    div:focus-visible circle { visibility: visible; }
  `;

  declare label: string;
  declare image: ImageData;
  declare width: number;
  declare private pen: Point;
  /** The stroke under a pointer that is still down. */
  declare private dragged: readonly Point[];
  /** The stroke that the keys are drawing. */
  #typed: Point[] = [];

  constructor() {
    super();
    this.pen = [padSide / 2, padSide / 2];
    this.dragged = [];
  }

  override render() {
    const { dragged, pen, width } = this;
    return html`<div role="application" tabindex="0" aria-label="${this.label}: arrow keys move the pen, and draw with Shift"
      ${steered(this.#steering)}>
      <canvas ${painted(this.image)}></canvas>
      <svg viewBox="0 0 ${padSide} ${padSide}" aria-hidden="true">
        ${dragged.length > 0 ? svg`<polyline points=${[dragged[0], ...dragged].join(" ")} stroke-width=${width} />` : nothing}
        <circle cx=${pen[0]} cy=${pen[1]} r=${width / 2 + 1} />
      </svg>
    </div>`;
  }

  readonly #steering: Steering = {
    onDrag: ({ x, y }) => {
      const place = inside(padSide * x, padSide * y);
      const last = this.dragged.at(-1);
      if (!last || Math.hypot(place[0] - last[0], place[1] - last[1]) >= leastStep)
        this.dragged = [...this.dragged, place];
    },
    onRelease: () => {
      this.#send(this.dragged, false);
      this.dragged = [];
      this.#typed = [];
    },
    onCancel: () => {
      this.dragged = [];
    },
    onArrow: ({ x, y }, withShift) => {
      const from = this.pen;
      this.pen = inside(from[0] + keyStep * x, from[1] + keyStep * y);
      const isDrawing = this.#typed.length > 0;
      this.#typed = withShift ? [...(isDrawing ? this.#typed : [from]), this.pen] : [];
      if (withShift) this.#send(this.#typed, isDrawing);
    },
  };

  #send(points: readonly Point[], extendsLast: boolean) {
    const detail: Drawn = { stroke: { width: this.width, points }, extendsLast };
    this.dispatchEvent(new CustomEvent("draw", { detail }));
  }
}

customElements.define("patchprior-sketch", SketchPad);
