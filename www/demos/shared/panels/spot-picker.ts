/** <patchprior-spot>: a picture with a marked square, which the pointer or the arrow keys move. */

import { css, html, LitElement } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Image } from "../../../engine/index.ts";
import { painted, photoImage } from "../../../ui/canvas.ts";
import { type Point, placeOf, steered } from "../../../ui/steering.ts";
import type { Spot, Square } from "../square.ts";

type Picker = {
  label: string;
  image: ImageData;
  square: Square;
  stride: number;
  onChoose: (spot: Spot) => void;
  onHover?: (spot: Spot | null) => void;
};

export function spotPicker({ label, image, square, stride, onChoose, onHover }: Picker) {
  return html`<patchprior-spot label=${label} .image=${image} .square=${square} .stride=${stride}
    @choose=${({ detail }: CustomEvent<Spot>) => onChoose(detail)}
    @hover=${({ detail }: CustomEvent<Spot | null>) => onHover?.(detail)}></patchprior-spot>`;
}

const images = new WeakMap<Image, ImageData>();

/** A grey photo as a picker's `image`. It is the same object each time, so the canvas is painted only once. */
export function imageOf(photo: Image): ImageData {
  const image = images.get(photo) ?? photoImage(photo);
  images.set(photo, image);
  return image;
}

/** Fires "choose" with the chosen spot. Fires "hover" with the spot under the mouse, and with null when it leaves. */
class SpotPicker extends LitElement {
  static override properties = {
    image: { attribute: false },
    square: { attribute: false },
    stride: { type: Number },
    label: {},
  };

  static override styles = css`
    :host { display: block; }
    .picture { position: relative; overflow: hidden; cursor: crosshair; touch-action: pan-y pinch-zoom; }
    .picture:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
    canvas { display: block; width: 100%; }
    .mark { position: absolute; pointer-events: none; box-shadow: 0 0 0 2px #fff, 0 0 0 4px #000, 0 0 0 5px #fff; }
  `;

  declare image: ImageData;
  declare square: Square;
  /** How many pixels an arrow key moves; eight times as many with Shift. */
  declare stride: number;
  declare label: string;

  override render() {
    const { width, height } = this.image;
    const { left, top, side } = this.square;
    const [across, down] = [100 / width, 100 / height];
    const onDrag = (place: Point) => this.#send("choose", inside(place));
    const onArrow = (direction: Point, withShift: boolean) => this.#nudge(direction, withShift);
    return html`<div class="picture" .style=${`max-width: ${(640 * width) / height}px`} role="slider" tabindex="0"
      aria-label=${this.label} aria-valuemin="0" aria-valuemax=${width} aria-valuenow=${left}
      aria-valuetext="${left} pixels across, ${top} down"
      ${steered({ onDrag, onArrow })} @pointermove=${this.#hover} @pointerleave=${() => this.#send("hover", null)}>
      <canvas ${painted(this.image)}></canvas>
      <div class="mark" .style=${`left: ${left * across}%; top: ${top * down}%; width: ${side * across}%; height: ${side * down}%`}></div>
    </div>`;
  }

  #hover(event: PointerEvent) {
    if (!event.buttons) this.#send("hover", inside(placeOf(event)));
  }

  #nudge(direction: Point, withShift: boolean) {
    const stride = this.stride * (withShift ? 8 : 1);
    const { left, top, side } = this.square;
    const x = (left + side / 2 + stride * direction.x) / this.image.width;
    const y = (top + side / 2 + stride * direction.y) / this.image.height;
    this.#send("choose", inside({ x, y }));
  }

  #send(type: "choose" | "hover", detail: Spot | null) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

function inside({ x, y }: Point): Spot {
  return { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
}

customElements.define("patchprior-spot", SpotPicker);
