/** Which part of a photo the stage shows. Stage lengths are CSS pixels, so at zoom 1 noise is visible on any screen. */
import { clamp } from "../../../common/clamp.ts";
import type { Rect } from "../../../engine/index.ts";
import type { Point } from "../../../ui/steering.ts";

export type Size = { width: number; height: number };
/** The point of the photo at the centre of the stage. `zoom` is the size of one of its pixels, in the stage's pixels. */
export type Pose = Point & { zoom: number };
/** A pose that has been asked for. Without a `zoom`, the photo shows as large as it opens. */
export type Aim = Point & { zoom?: number };

export const mostZoom = 16;
/** The room above and below a small photo, for the divider's labels and its handle. */
export const clearance = 52;

/** The style that puts an absolutely positioned element on `rect`. */
export function placed({ x, y, width, height }: Rect): string {
  return `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
}

export class Camera {
  photo: Size = { width: 1, height: 1 };
  stage: Size = { width: 1, height: 1 };
  /** The pose that was asked for, before it is limited to the photo, so that it comes back if the stage regains its size. */
  aim: Aim = { x: 0, y: 0 };
  /** How far the photo's edges may be pulled into the stage, in its pixels. */
  overscroll = 0;

  /** The zoom at which the whole photo shows. */
  get fit(): number {
    return Math.min(this.stage.width / this.photo.width, this.stage.height / this.photo.height, mostZoom);
  }

  /** 100%, or the largest whole multiple that fits, so that every pixel of a small photo is a sharp square. */
  get #openingZoom(): number {
    const { stage, photo } = this;
    return Math.max(
      1,
      Math.floor(Math.min(stage.width / photo.width, (stage.height - 2 * clearance) / photo.height)),
    );
  }

  /** The aim, brought within the photo. */
  get pose(): Pose {
    const zoom = this.#limit(this.aim.zoom ?? this.#openingZoom);
    const within = (centre: number, side: keyof Size) => {
      const half = Math.min(this.stage[side] / zoom, this.photo[side]) / 2;
      const nearest = half - this.overscroll / zoom;
      return clamp(centre, nearest, this.photo[side] - nearest);
    };
    return { x: within(this.aim.x, "width"), y: within(this.aim.y, "height"), zoom };
  }

  /** What the stage covers, in the photo's pixels. It starts on a whole stage pixel, so that zoom 1 resamples nothing. */
  get visible(): Rect {
    const { x, y, zoom } = this.pose;
    const { width, height } = this.stage;
    const start = (centre: number, length: number) => Math.round(centre * zoom - length / 2) / zoom;
    return { x: start(x, width), y: start(y, height), width: width / zoom, height: height / zoom };
  }

  /** Whether any of a rectangle of the photo is on the stage. */
  shows(rect: Rect): boolean {
    const { x, y, width, height } = this.onStage(rect);
    return x < this.stage.width && y < this.stage.height && x + width > 0 && y + height > 0;
  }

  /** Where a rectangle of the photo lies on the stage. */
  onStage({ x, y, width, height }: Rect): Rect {
    const { visible } = this;
    const { zoom } = this.pose;
    return {
      x: (x - visible.x) * zoom,
      y: (y - visible.y) * zoom,
      width: width * zoom,
      height: height * zoom,
    };
  }

  /** The point of the photo under a place on the stage, which is given in fractions of its width and height. */
  inPhoto(place: Point): Point {
    const { x, y, width, height } = this.visible;
    return { x: x + place.x * width, y: y + place.y * height };
  }

  /** Moves the photo across the stage. */
  pan(by: Point): void {
    const { x, y, zoom } = this.pose;
    this.aim = { x: x - by.x / zoom, y: y - by.y / zoom, zoom };
  }

  /** Gives the stage a new size, while the photo stays where it is on the screen. */
  resizeInPlace(stage: Size): void {
    this.pan({ x: (this.stage.width - stage.width) / 2, y: (this.stage.height - stage.height) / 2 });
    this.stage = stage;
  }

  /** Zooms while the point at `anchor`, measured from the centre of the stage, stays where it is. */
  zoomTo(wanted: number, anchor: Point = { x: 0, y: 0 }): void {
    const old = this.pose;
    const zoom = this.#limit(wanted);
    const shift = 1 / old.zoom - 1 / zoom;
    this.aim = { x: old.x + anchor.x * shift, y: old.y + anchor.y * shift, zoom };
  }

  /** Zooms in or out to the next power of two, so that the steps always pass through 100%. */
  zoomStep(direction: 1 | -1): void {
    const level = direction * Math.log2(this.pose.zoom);
    // The extra hundredth keeps a zoom that is a rounding error short of a power of two from stepping to that one.
    this.zoomTo(2 ** (direction * Math.floor(level + 1.01)));
  }

  #limit(zoom: number): number {
    return clamp(zoom, Math.min(this.fit, 1), mostZoom);
  }
}
