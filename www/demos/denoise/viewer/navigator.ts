/** The whole photo in small, with a frame around the part in view. Pressing or dragging there moves the view. */
import { html, nothing } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { Photo } from "../../../engine/index.ts";
import { paint } from "../../../ui/canvas.ts";
import { type Steering, steered } from "../../../ui/steering.ts";
import { type Camera, placed } from "./camera.ts";

/** Its longer side, in the stage's pixels: a share of the stage's shorter side, up to a limit. */
const shareOfStage = 0.26;
const longestSide = 150;
/** The navigator shows once the photo is this many times as large as the stage. */
const leastOverflow = 1.1;

type DragActions = { move(): void; end(): void };

export class Navigator {
  readonly #photo: Photo;
  readonly #camera: Camera;
  readonly #onDrag: DragActions;
  readonly #picture = document.createElement("canvas");
  #isPrepared = false;

  constructor(photo: Photo, camera: Camera, onDrag: DragActions) {
    this.#photo = photo;
    this.#camera = camera;
    this.#onDrag = onDrag;
  }

  get #isNeeded(): boolean {
    return this.#camera.pose.zoom > leastOverflow * this.#camera.fit;
  }

  /** Draws its picture, the first time that it is needed. */
  async prepare(): Promise<void> {
    if (this.#isPrepared || !this.#isNeeded) return;
    this.#isPrepared = true;
    const { photo } = this.#camera;
    const scale = (longestSide * devicePixelRatio) / Math.max(photo.width, photo.height);
    const size = { width: Math.ceil(photo.width * scale), height: Math.ceil(photo.height * scale) };
    paint(this.#picture, await this.#photo.render("before", { x: 0, y: 0, scale, ...size }));
  }

  readonly #steering: Steering = {
    onDrag: ({ x, y }) => {
      const { photo, pose } = this.#camera;
      this.#camera.aim = { x: photo.width * x, y: photo.height * y, zoom: pose.zoom };
      this.#onDrag.move();
    },
    onRelease: () => this.#onDrag.end(),
  };

  render() {
    if (!this.#isNeeded) return nothing;
    const { photo, stage, visible } = this.#camera;
    const side = Math.min(longestSide, shareOfStage * Math.min(stage.width, stage.height));
    const scale = side / Math.max(photo.width, photo.height);
    const x = clamp(visible.x, 0, photo.width) * scale;
    const y = clamp(visible.y, 0, photo.height) * scale;
    const width = Math.min(visible.width, photo.width) * scale;
    const height = Math.min(visible.height, photo.height) * scale;
    return html`<div
      class="navigator"
      role="img"
      aria-label="Navigator: the whole photo, with a frame around the part in view"
      .style=${`width: ${photo.width * scale}px; height: ${photo.height * scale}px`}
      ${steered(this.#steering)}
    >
      ${this.#picture}<span class="view" .style=${placed({ x, y, width, height })}></span>
    </div>`;
  }
}
