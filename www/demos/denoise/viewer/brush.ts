/** Painting the strokes that are to be repaired, by pointer or by keyboard, and showing them over the photo. */
import { html, nothing, svg } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Stroke } from "../../../engine/index.ts";
import { icon } from "../../../ui/icons.ts";
import type { Point, Steering } from "../../../ui/steering.ts";
import type { Camera } from "./camera.ts";

export type BrushState = {
  /** In the photo's pixels. */
  width: number;
  /** The strokes to mark, each with a button that deletes it. */
  marked: { stroke: Stroke; isGuess: boolean }[];
  /** A stroke that stays on show until its repair has arrived. */
  awaited?: Stroke;
  onPaint(stroke: Stroke): void;
  onDelete(stroke: Stroke): void;
};

/** The least distance between two points of a stroke, in the stage's pixels. */
const leastStep = 2;
/** How far an arrow key moves the brush, in the stage's pixels. */
const keyStep = 8;

type Host = {
  readonly brush?: BrushState;
  /** While the original is held on show, a drag pans. */
  readonly held: boolean;
  requestUpdate(): void;
  focus(): void;
};

export class Brush {
  readonly #camera: Camera;
  readonly #host: Host;
  /** Where in the photo the pointer or the keys have put the brush. */
  #place?: Point;
  /** The points of the stroke that is being painted. */
  #points: Stroke["points"] = [];
  hasPainted = false;

  constructor(camera: Camera, host: Host) {
    this.#camera = camera;
    this.#host = host;
  }

  get isPainting(): boolean {
    return this.#points.length > 0;
  }

  readonly steering: Steering = {
    onPress: (place) => this.#host.held || this.#paintTo(this.#camera.inPhoto(place)),
    onDrag: (place) => this.isPainting && this.#paintTo(this.#camera.inPhoto(place)),
    onRelease: () => this.finish(),
    onCancel: () => {
      this.#points = [];
      this.#host.requestUpdate();
    },
    onArrow: (direction, withShift) => {
      const { photo, pose } = this.#camera;
      const from = this.#place ?? pose;
      const to = {
        x: clamp(from.x + (direction.x * keyStep) / pose.zoom, 0, photo.width),
        y: clamp(from.y + (direction.y * keyStep) / pose.zoom, 0, photo.height),
      };
      if (withShift) for (const point of [from, to]) this.#paintTo(point);
      else this.moveTo(to);
      if (!this.#isInView(to)) this.#camera.aim = { ...to, zoom: pose.zoom };
    },
  };

  /** With no point, the brush has left the stage. */
  moveTo(point?: Point): void {
    this.#place = point;
    this.#host.requestUpdate();
  }

  /** Paints one round dab where the brush is. */
  dab(): void {
    this.#paintTo(this.#place ?? this.#camera.pose);
    this.finish();
  }

  /** Hands over the stroke that is being painted, unless it misses the photo. */
  finish(): void {
    const { brush } = this.#host;
    if (!this.isPainting) return;
    const points = this.#points;
    this.#points = [];
    this.#host.requestUpdate();
    if (!brush) return;
    this.hasPainted = true;
    const radius = brush.width / 2;
    const { width, height } = this.#camera.photo;
    const overlaps = (length: number, axis: number) =>
      points.some((point) => point[axis] > -radius) && points.some((point) => point[axis] < length + radius);
    if ([width, height].every(overlaps)) brush.onPaint({ width: brush.width, points });
  }

  #paintTo(point: Point): void {
    const last = this.#points.at(-1);
    const step = last && Math.hypot(point.x - last[0], point.y - last[1]) * this.#camera.pose.zoom;
    const toTenths = (length: number) => Math.round(10 * length) / 10;
    if (step === undefined || step >= leastStep) this.#points.push([toTenths(point.x), toTenths(point.y)]);
    this.moveTo(point);
  }

  #isInView(point: Point): boolean {
    return this.#camera.shows({ ...point, width: 0, height: 0 });
  }

  /** `isWaiting` says that some of the photo in view is not final yet. */
  render({ width, marked, awaited, onDelete }: BrushState, isWaiting: boolean) {
    const { visible, pose } = this.#camera;
    const place = this.#place ?? pose;
    const deleteButton = ({ stroke }: BrushState["marked"][number], index: number) => {
      const point = stroke.points.map(([x, y]) => ({ x, y })).find((point) => this.#isInView(point));
      if (!point) return nothing;
      const { x, y } = this.#camera.onStage({ ...point, width: 0, height: 0 });
      const onClick = () => {
        onDelete(stroke);
        this.#host.focus();
      };
      return html`<button type="button" class="delete" aria-label="Delete stroke ${index + 1}"
        .style=${`--x: ${x}px; --y: ${y}px`} @click=${onClick}>${icon("close")}</button>`;
    };
    return html`<svg class="strokes" viewBox="${visible.x} ${visible.y} ${visible.width} ${visible.height}" aria-hidden="true">
        ${marked.map(({ stroke, isGuess }) => line(stroke, isGuess))}
        ${isWaiting && awaited ? line(awaited) : nothing}
        ${this.isPainting ? line({ width, points: this.#points }) : nothing}
        <circle class=${this.#place ? "" : "away"} cx=${place.x} cy=${place.y} r=${width / 2} />
      </svg>
      ${marked.map(deleteButton)}`;
  }
}

/** The first point is given twice, since SVG draws nothing for a line of one point. */
function line({ width, points }: Stroke, isGuess = false) {
  return svg`<polyline class=${isGuess ? "guess" : ""} points=${[points[0], ...points].join(" ")} stroke-width=${width} />`;
}
