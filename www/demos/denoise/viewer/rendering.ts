/** The latest rendering of one layer of a photo. It is drawn shifted and scaled until the next one arrives. */
import type { Layer, Photo, Rect, View } from "../../../engine/index.ts";

/** Finished tiles refresh the rendering at most this often, in milliseconds. */
const leastPause = 90;
/** The pause is also this many times as long as a rendering took, so that they take at most a quarter of the worker's time. */
const pausePerRender = 4;

export class Rendering {
  readonly #photo: Photo;
  readonly #arrived: () => void;
  readonly #failed: (error: unknown) => void;
  #latest?: { bitmap: ImageBitmap; view: View; untouched: Rect[]; unfinished: Rect[] };
  /** The pixels of the last rendering, whose memory the next one reuses. */
  #spare?: ImageData;
  #wanted?: { layer: Layer; view: View };
  #outdated = false;
  #busy = false;
  #timer?: number;
  #pause = leastPause;
  /** When the latest rendering began. The pause counts from then, so a lone change shows at once. */
  #renderedAt = 0;

  constructor(photo: Photo, arrived: () => void, failed: (error: unknown) => void) {
    this.#photo = photo;
    this.#arrived = arrived;
    this.#failed = failed;
  }

  /** Where the rendering still shows the source. */
  get untouched(): Rect[] {
    return (this.#latest ?? this.#photo).untouched;
  }

  /** Where it is not what Save would write. */
  get unfinished(): Rect[] {
    return [...(this.#latest?.unfinished ?? []), ...this.#photo.unfinished];
  }

  /** Asks for a rendering. Requests made while one is under way collapse into the last. */
  show(layer: Layer, view: View): void {
    if (JSON.stringify({ layer, view }) === JSON.stringify(this.#wanted)) return;
    this.#wanted = { layer, view };
    this.#render();
  }

  /** Says that the layer's pixels have changed. */
  refresh(): void {
    const delay = this.#renderedAt + this.#pause - performance.now();
    this.#timer ??= window.setTimeout(() => {
      this.#timer = undefined;
      this.#render();
    }, delay);
  }

  /** Draws on a canvas that covers `visible`, a rectangle of the photo. */
  draw(context: CanvasRenderingContext2D, visible: Rect): void {
    if (!this.#latest) return;
    const { bitmap, view } = this.#latest;
    const scale = context.canvas.width / visible.width;
    const size = scale / view.scale;
    const left = (view.x - visible.x) * scale;
    const top = (view.y - visible.y) * scale;
    // From 200% up, smoothing would blur away the very noise that is being judged.
    context.imageSmoothingEnabled = size < 1.99;
    context.drawImage(bitmap, left, top, bitmap.width * size, bitmap.height * size);
  }

  async #render(): Promise<void> {
    this.#outdated = true;
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (this.#outdated && this.#wanted) {
        this.#outdated = false;
        const { layer, view } = this.#wanted;
        this.#renderedAt = performance.now();
        const spare = this.#spare;
        this.#spare = undefined;
        this.#spare = await this.#photo.render(layer, view, spare);
        // The worker answers in order, so at this moment these match the pixels.
        const { untouched, unfinished } = this.#photo;
        const bitmap = await createImageBitmap(this.#spare);
        this.#pause = Math.max(leastPause, pausePerRender * (performance.now() - this.#renderedAt));
        this.#latest?.bitmap.close();
        this.#latest = { bitmap, view, untouched, unfinished };
        this.#arrived();
      }
    } catch (error) {
      this.#failed(error);
    }
    this.#busy = false;
  }
}
