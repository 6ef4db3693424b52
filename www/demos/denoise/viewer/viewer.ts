/** A photo under a before and after divider, with pan and zoom. Its one canvas is the size of the stage. */
import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import type { Photo } from "../../../engine/photo/session.ts";
import { button } from "../../../ui/controls.ts";
import { icon } from "../../../ui/icons.ts";
import { theme } from "../../../ui/theme.ts";
import { Camera, clamp, type Point, type Pose } from "./camera.ts";
import { followGestures } from "./gestures.ts";
import { Picture } from "./picture.ts";
import styles from "./viewer.css?inline";

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** Sends "pose" after a pan or zoom, "split" as the divider moves, and "lost" if the photo stops answering. */
export class Viewer extends LitElement {
  static override styles = [theme, unsafeCSS(styles)];
  static override properties = {
    photo: { attribute: false },
    pose: { attribute: false },
    layer: {},
    split: { type: Number },
    tools: { type: Boolean },
    greedy: { type: Boolean, reflect: true },
    held: { state: true },
  };

  /** Set once: another photo gets another viewer. */
  declare photo: Photo;
  /** Setting a new object moves the view there. */
  declare pose: Pose;
  /** What shows right of the divider. */
  declare layer: "after" | "removed";
  /** The divider's place, in per cent of the width. */
  declare split: number;
  declare tools: boolean;
  /** Whether the wheel and vertical swipes move the photo. Otherwise they are left to scroll the page. */
  declare greedy: boolean;
  declare held: boolean;

  readonly #camera = new Camera();
  #pictures?: { before: Picture; after: Picture };

  get #canvas(): HTMLCanvasElement {
    return this.renderRoot.querySelector("canvas") as HTMLCanvasElement;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("pose")) this.#camera.aim = this.pose;
  }

  protected override firstUpdated(): void {
    const { photo } = this;
    const draw = () => this.#draw();
    const lose = (error: unknown) => this.#send("lost", error);
    this.#pictures = { before: new Picture(photo, draw, lose), after: new Picture(photo, draw, lose) };
    photo.addEventListener("change", (event) => {
      if (photo.isInView((event as CustomEvent).detail)) this.#pictures?.after.refresh();
    });
    this.#camera.photo = { width: photo.info.displayWidth, height: photo.info.displayHeight };

    followGestures(this.#canvas, {
      move: (by, factor, anchor) => {
        this.#camera.pan(by);
        this.#camera.zoomTo(this.#camera.pose.zoom * factor, this.#fromCentre(anchor));
        this.requestUpdate();
      },
      hold: (held) => {
        this.held = held;
      },
      end: () => this.#moved(),
    });
    new ResizeObserver(() => this.requestUpdate()).observe(this);
  }

  protected override updated(): void {
    const camera = this.#camera;
    if (this.clientWidth * this.clientHeight === 0) return;
    if (camera.stage.width !== this.clientWidth || camera.stage.height !== this.clientHeight) {
      camera.stage = { width: this.clientWidth, height: this.clientHeight };
      // The zoom that was just shown may depend on the size.
      queueMicrotask(() => this.requestUpdate());
    }
    const { visible, pose } = camera;
    // Finer than the screen or than the photo would cost time and show nothing more.
    const scale = Math.min(pose.zoom * devicePixelRatio, 1);
    const [x, y] = [Math.floor(visible.x), Math.floor(visible.y)];
    const width = Math.ceil((visible.x + visible.width - x) * scale);
    const height = Math.ceil((visible.y + visible.height - y) * scale);
    this.photo.look(visible);
    this.#pictures?.before.show("before", { x, y, scale, width, height });
    this.#pictures?.after.show(this.layer, { x, y, scale, width, height });
    this.#draw();
  }

  #draw(): void {
    const canvas = this.#canvas;
    const { stage, visible } = this.#camera;
    const [width, height] = [
      Math.floor(stage.width * devicePixelRatio),
      Math.floor(stage.height * devicePixelRatio),
    ];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.clearRect(0, 0, width, height);
    const divide = this.held ? width : Math.round((width * this.split) / 100);
    const side = (picture: Picture | undefined, from: number, to: number) => {
      context.save();
      context.beginPath();
      context.rect(from, 0, to - from, height);
      context.clip();
      picture?.draw(context, visible);
      context.restore();
    };
    side(this.#pictures?.before, 0, divide);
    side(this.#pictures?.after, divide, width);
  }

  #send(name: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #moved(): void {
    this.requestUpdate();
    this.#send("pose", this.#camera.pose);
  }

  #fromCentre({ x, y }: Point): Point {
    const box = this.getBoundingClientRect();
    return { x: x - box.x - box.width / 2, y: y - box.y - box.height / 2 };
  }

  #zoomTo(zoom: number, anchor?: Point): void {
    this.#camera.zoomTo(zoom, anchor && this.#fromCentre(anchor));
    this.#moved();
  }

  #zoomStep(direction: 1 | -1): void {
    this.#camera.zoomStep(direction);
    this.#moved();
  }

  #toggleFit(anchor?: Point): void {
    this.#zoomTo(this.#camera.pose.zoom === 1 ? this.#camera.fit : 1, anchor);
  }

  #onWheel(event: WheelEvent): void {
    // A pinch on a trackpad arrives as a wheel with Control held, in far smaller steps.
    if (!this.greedy && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const doublings = clamp(-pixels / (event.ctrlKey ? 70 : 300), -0.5, 0.5);
    this.#zoomTo(this.#camera.pose.zoom * 2 ** doublings, event);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const arrow = arrows[key];
    if (arrow) {
      const stride = event.shiftKey ? -320 : -80;
      this.#camera.pan({ x: arrow.x * stride, y: arrow.y * stride });
      this.#moved();
    } else if (key === "+" || key === "=") this.#zoomStep(1);
    else if (key === "-") this.#zoomStep(-1);
    else if (key === "0") this.#zoomTo(this.#camera.fit);
    else if (key === "1") this.#zoomTo(1);
    else if (key === " ") this.held = true;
    else return;
    event.preventDefault();
  }

  #moveDivider(split: number): void {
    this.#send("split", clamp(Math.round(split * 10) / 10, 0, 100));
  }

  #onDividerKey(event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    const step = arrow ? 4 * (arrow.x - arrow.y) : { Home: -100, End: 100 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.#moveDivider(this.split + step);
  }

  #onDividerDrag(event: PointerEvent): void {
    const divider = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") divider.setPointerCapture(event.pointerId);
    else if (divider.hasPointerCapture(event.pointerId)) {
      this.#moveDivider(50 + (100 * this.#fromCentre(event).x) / this.clientWidth);
    }
  }

  readonly #letGo = () => {
    this.held = false;
  };

  protected override render() {
    const { visible, pose, photo } = this.#camera;
    const { zoom } = pose;
    const place = `left: ${-visible.x * zoom}px; top: ${-visible.y * zoom}px; width: ${photo.width * zoom}px; height: ${photo.height * zoom}px`;
    return html`
      ${this.photo.info.hasAlpha ? html`<div class="chequers" .style=${place}></div>` : nothing}
      <canvas
        tabindex="0"
        role="application"
        aria-label="The photo. Arrow keys pan, plus and minus zoom, 0 fits it, and holding Space shows the original."
        @wheel=${this.#onWheel}
        @keydown=${this.#onKey}
        @keyup=${this.#letGo}
        @blur=${this.#letGo}
        @dblclick=${this.#toggleFit}
      ></canvas>
      ${this.held ? html`<span class="tag alone">Original</span>` : this.#renderDivider()}
      ${this.tools ? this.#renderTools(zoom) : nothing}
    `;
  }

  #renderDivider() {
    return html`<div
      class="divider"
      role="slider"
      tabindex="0"
      aria-label="Before and after divider"
      aria-valuemin="0"
      aria-valuemax="100"
      aria-valuenow=${this.split}
      .style=${`left: ${this.split}%`}
      @pointerdown=${this.#onDividerDrag}
      @pointermove=${this.#onDividerDrag}
      @keydown=${this.#onDividerKey}
    >
      <span class="line"></span>
      <span class="tag before">Before</span>
      <span class="grip">${icon("grip")}</span>
      <span class="tag after">${this.layer === "after" ? "After" : "Removed"}</span>
    </div>`;
  }

  #renderTools(zoom: number) {
    const hold = (event: Event) => {
      if (!(event instanceof KeyboardEvent) || event.key === " " || event.key === "Enter") this.held = true;
    };
    const level = `${Math.round(zoom * 100)}%`;
    const action = zoom === 1 ? "Fit the photo" : "Zoom to 100%";
    return html`<div class="tools">
      <button
        type="button"
        class="button icon-only hold"
        title="Hold to see the original"
        aria-label="Hold to see the original"
        @pointerdown=${hold}
        @keydown=${hold}
        @pointerup=${this.#letGo}
        @pointerleave=${this.#letGo}
        @keyup=${this.#letGo}
        @blur=${this.#letGo}
        @contextmenu=${(event: Event) => event.preventDefault()}
      >${icon("compare")}</button>
      <div class="zoom">
        ${button({ label: "Zoom out", icon: "minus", iconOnly: true, onClick: () => this.#zoomStep(-1) })}
        <button type="button" class="button level numeric" title=${action} aria-label="${level}. ${action}" @click=${() => this.#toggleFit()}>
          ${level}
        </button>
        ${button({ label: "Zoom in", icon: "plus", iconOnly: true, onClick: () => this.#zoomStep(1) })}
      </div>
    </div>`;
  }
}

customElements.define("patchprior-viewer", Viewer);
