/** Choosing a plain area to measure: by dragging a box, by a tap, or by panning it under a fixed box. */
import { html } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Rect } from "../../../engine/index.ts";
import { button } from "../../../ui/controls.ts";
import { type Point, type Steering, steered } from "../../../ui/steering.ts";
import { type Camera, placed } from "./camera.ts";

/** The side of the smallest box that can be measured, in the photo's pixels. */
const leastSide = 16;
/** The side of the box that a tap or the keyboard takes. */
const usualSide = 64;
/** A drag shorter than this, in the stage's pixels, is a tap. */
const tapSlack = 6;

type Host = { changed(): void; chosen(box: Rect | null): void };

export class BoxPicker {
  readonly #camera: Camera;
  readonly #host: Host;
  #drag?: { from: Point; to: Point };

  constructor(camera: Camera, host: Host) {
    this.#camera = camera;
    this.#host = host;
  }

  /** The box that is being dragged, or else the one in the middle of the view. */
  get box(): Rect {
    const { photo, pose } = this.#camera;
    const { from, to } = this.#drag ?? { from: pose, to: pose };
    const isTap = Math.hypot(to.x - from.x, to.y - from.y) * pose.zoom < tapSlack;
    const span = (axis: "x" | "y", extent: number) => {
      const [one, other] = [from, to].map((point) => clamp(point[axis], 0, extent));
      const wanted = isTap ? usualSide : Math.max(leastSide, Math.round(Math.abs(other - one)));
      const length = Math.min(wanted, extent);
      return [clamp(Math.round((one + other - length) / 2), 0, extent - length), length];
    };
    const [x, width] = span("x", photo.width);
    const [y, height] = span("y", photo.height);
    return { x, y, width, height };
  }

  readonly #steering: Steering = {
    onDrag: (place) => {
      const to = this.#camera.inPhoto(place);
      this.#drag = { from: this.#drag?.from ?? to, to };
      this.#host.changed();
    },
    onRelease: () => {
      this.#host.chosen(this.box);
      this.#endDrag();
    },
    onCancel: () => this.#endDrag(),
  };

  #endDrag(): void {
    this.#drag = undefined;
    this.#host.changed();
  }

  render() {
    return html`<div class="picker" ${steered(this.#steering)}></div>
      <div class="box ${this.#drag ? "" : "offered"}" .style=${placed(this.#camera.onStage(this.box))}></div>
      <div class="hint">
        <p role="status">Drag a box over a plain area<span class="keys">, or pan with the arrows and press Enter</span>.</p>
        ${button({ label: "Stop measuring", icon: "close", iconOnly: true, onClick: () => this.#host.chosen(null) })}
      </div>`;
  }
}
