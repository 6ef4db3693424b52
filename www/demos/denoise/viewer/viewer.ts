/** A photo under a before and after divider, with pan and zoom. Its main canvas is the size of the stage. */
import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { clamp } from "../../../common/clamp.ts";
import type { NoiseMap, Photo, Rect } from "../../../engine/index.ts";
import { type Point, placeOf, steered } from "../../../ui/steering.ts";
import { theme } from "../../../ui/theme.ts";
import { BoxPicker } from "./box-picker.ts";
import { Brush, type BrushState } from "./brush.ts";
import { type Aim, Camera, placed } from "./camera.ts";
import { renderDivider } from "./divider.ts";
import { followGestures } from "./gestures.ts";
import { HeatMap } from "./heat-map.ts";
import { Navigator } from "./navigator.ts";
import { Rendering } from "./rendering.ts";
import { renderTools } from "./tools.ts";
import { drawVeil } from "./veil.ts";
import styles from "./viewer.css?inline";

const labels = { after: "After", removed: "Removed", noise: "Noise" };
/** With the brush, the photo can be panned this far past its edges, to bring them out from under the navigator. */
const brushOverscroll = 170;
/** How far an arrow key pans, in the stage's pixels. */
const panStep = { plain: 80, withShift: 320 };
/** How many pixels of scrolling double the zoom. */
const scrollToDouble = { wheel: 300, pinch: 70 };
/** For a wheel that counts in lines. */
const pixelsPerLine = 30;

/**
 * Sends "pose" after a pan or zoom, "split" as the divider moves, "measure" with a chosen box or null,
 * and "lost" if the photo stops answering.
 */
class Viewer extends LitElement {
  static override styles = [theme, unsafeCSS(styles)];
  static override properties = {
    photo: { attribute: false },
    aim: { attribute: false },
    layer: {},
    noiseMap: { attribute: false },
    waiting: {},
    outdated: { type: Boolean },
    split: { type: Number },
    tools: { type: Boolean },
    takesScrolling: { type: Boolean, attribute: "takes-scrolling", reflect: true },
    measuring: { type: Boolean },
    brush: { attribute: false },
    box: { attribute: false },
    held: { state: true },
  };

  /** Set once: another photo gets another viewer. */
  declare photo: Photo;
  /** Setting a new object moves the view there. */
  declare aim: Aim;
  /** What shows right of the divider. */
  declare layer: keyof typeof labels;
  declare noiseMap?: NoiseMap;
  /** What that side is labelled until all of it is ready. */
  declare waiting: string;
  /** Whether the settings have changed, and no tile has been cleaned by them yet. */
  declare outdated: boolean;
  /** The divider's place, in per cent of the width. */
  declare split: number;
  declare tools: boolean;
  /** Whether the wheel and vertical swipes move the photo. Otherwise they are left to scroll the page. */
  declare takesScrolling: boolean;
  /** Whether the user is choosing a plain area. */
  declare measuring: boolean;
  /** While this is set, a drag paints, and the result fills the stage. */
  declare brush?: BrushState;
  /** An area to outline. */
  declare box?: Rect;
  /** Whether a press or a key is being held to show the original. */
  declare held: boolean;

  readonly #camera = new Camera();
  readonly #redraw = () => this.requestUpdate();
  readonly #lose = (error: unknown) => this.#send("lost", error);
  readonly #picker = new BoxPicker(this.#camera, {
    changed: this.#redraw,
    chosen: (box) => this.#send("measure", box),
  });
  readonly #painter = new Brush(this.#camera, this);
  #before!: Rendering;
  #after!: Rendering;
  #navigator!: Navigator;
  #heatMap?: HeatMap;

  get #canvas(): HTMLCanvasElement {
    return this.renderRoot.querySelector("canvas") as HTMLCanvasElement;
  }

  override focus(): void {
    this.#canvas.focus({ preventScroll: true });
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("aim")) this.#camera.aim = this.aim;
    if (changed.has("noiseMap")) this.#heatMap = this.noiseMap && new HeatMap(this.noiseMap);
    this.#camera.overscroll = this.brush ? brushOverscroll : 0;
    if (this.hasUpdated) return;
    const { photo } = this;
    this.#camera.photo = { width: photo.info.displayWidth, height: photo.info.displayHeight };
    this.#before = new Rendering(photo, this.#redraw, this.#lose);
    this.#after = new Rendering(photo, this.#redraw, this.#lose);
    this.#navigator = new Navigator(photo, this.#camera, { move: this.#redraw, end: () => this.#moved() });
    photo.addEventListener("change", (event) => {
      if (photo.isInView((event as CustomEvent).detail)) this.#after.refresh();
    });
  }

  protected override firstUpdated(): void {
    followGestures(this.#canvas, {
      move: (by, factor, anchor) => {
        if (this.#painter.isPainting) return;
        this.#camera.pan(by);
        this.#camera.zoomTo(this.#camera.pose.zoom * factor, this.#fromCentre(anchor));
        this.requestUpdate();
      },
      hold: this.#hold,
      end: () => this.#moved(),
    });
    new ResizeObserver(this.#redraw).observe(this);
  }

  protected override updated(changed: PropertyValues): void {
    const camera = this.#camera;
    if (changed.has("measuring") && this.measuring) this.focus();
    if (this.clientWidth * this.clientHeight === 0) return;
    if (camera.stage.width !== this.clientWidth || camera.stage.height !== this.clientHeight) {
      const stage = { width: this.clientWidth, height: this.clientHeight };
      // A stroke may bring a notice, which must not shift the photo under the next stroke.
      if (this.brush && this.#painter.hasPainted) camera.resizeInPlace(stage);
      else camera.stage = stage;
      // What was just rendered may depend on the size.
      queueMicrotask(this.#redraw);
    }
    const { visible, pose } = camera;
    // Finer than the screen or than the photo would cost time and show nothing more.
    const scale = Math.min(pose.zoom * devicePixelRatio, 1);
    const x = Math.floor(visible.x);
    const y = Math.floor(visible.y);
    const width = Math.ceil((visible.x + visible.width - x) * scale);
    const height = Math.ceil((visible.y + visible.height - y) * scale);
    this.photo.look(visible);
    this.#before.show("before", { x, y, scale, width, height });
    if (this.layer !== "noise") this.#after.show(this.layer, { x, y, scale, width, height });
    if (this.tools) this.#navigator.prepare().catch(this.#lose);
    this.#draw();
  }

  #draw(): void {
    const canvas = this.#canvas;
    const camera = this.#camera;
    const width = Math.floor(camera.stage.width * devicePixelRatio);
    const height = Math.floor(camera.stage.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const split = this.held || this.measuring ? 100 : this.brush ? 0 : this.split;
    const divide = Math.round((width * split) / 100);
    context.clearRect(0, 0, width, height);
    this.#before.draw(context, camera.visible);

    context.save();
    context.beginPath();
    context.rect(divide, 0, width - divide, height);
    context.clip();
    if (this.layer === "noise") this.#heatMap?.draw(context, camera);
    else {
      context.clearRect(0, 0, width, height);
      this.#after.draw(context, camera.visible);
    }
    const veiled = this.#unready("untouched").map((part) => camera.onStage(part));
    drawVeil(context, veiled);
    context.restore();
  }

  /** The parts of the right side that have nothing to show yet, or nothing final. */
  #unready(kind: "untouched" | "unfinished"): Rect[] {
    if (this.layer !== "noise") return this.#after[kind];
    return this.#heatMap ? [] : [{ x: 0, y: 0, ...this.#camera.photo }];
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
    if (!this.takesScrolling && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : pixelsPerLine);
    const doublings = clamp(-pixels / scrollToDouble[event.ctrlKey ? "pinch" : "wheel"], -0.5, 0.5);
    this.#zoomTo(this.#camera.pose.zoom * 2 ** doublings, event);
  }

  readonly #onArrow = ({ x, y }: Point, withShift: boolean) => {
    const step = withShift ? panStep.withShift : panStep.plain;
    this.#camera.pan({ x: -x * step, y: -y * step });
    this.#moved();
  };

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    if (key === "+" || key === "=") this.#zoomStep(1);
    else if (key === "-") this.#zoomStep(-1);
    else if (key === "0") this.#zoomTo(this.#camera.fit);
    else if (key === "1") this.#zoomTo(1);
    else if (key === " ") this.held = true;
    else if (key === "Enter" && this.measuring) this.#send("measure", this.#picker.box);
    else if (key === "Enter" && this.brush) this.#painter.dab();
    else return;
    event.preventDefault();
  }

  #onKeyUp({ key }: KeyboardEvent): void {
    this.held = false;
    if (key === "Shift") this.#painter.finish();
  }

  #onBlur(): void {
    this.held = false;
    this.#painter.finish();
  }

  readonly #hold = (held: boolean) => {
    this.held = held && !this.#painter.isPainting;
  };

  protected override render() {
    const camera = this.#camera;
    const { brush } = this;
    const arrows = brush ? "Arrow keys move the brush and paint with Shift, Enter dabs" : "Arrow keys pan";
    const hover = (event: PointerEvent) => this.#painter.moveTo(camera.inPhoto(placeOf(event)));
    const whole = camera.onStage({ x: 0, y: 0, ...camera.photo });
    const tools = renderTools({
      zoom: camera.pose.zoom,
      onHold: this.#hold,
      onZoomStep: (direction) => this.#zoomStep(direction),
      onToggleFit: () => this.#toggleFit(),
    });
    return html`
      ${this.photo.info.hasAlpha ? html`<div class="chequers" .style=${placed(whole)}></div>` : nothing}
      <canvas
        class="photo ${brush && !this.held ? "painted" : ""}"
        tabindex="0"
        role="application"
        aria-label="The photo. ${arrows}, plus and minus zoom, 0 fits it, and holding Space shows the original."
        ${steered(brush ? this.#painter.steering : { onArrow: this.#onArrow })}
        @pointermove=${brush && hover}
        @pointerleave=${() => this.#painter.moveTo(undefined)}
        @wheel=${this.#onWheel}
        @keydown=${this.#onKey}
        @keyup=${this.#onKeyUp}
        @blur=${this.#onBlur}
        @dblclick=${brush ? undefined : this.#toggleFit}
      ></canvas>
      ${this.measuring ? this.#picker.render() : this.#renderComparison()}
      ${this.tools ? [this.#navigator.render(), tools] : nothing}
    `;
  }

  #renderComparison() {
    if (this.held) return html`<span class="tag alone">Original</span>`;
    const camera = this.#camera;
    const isOutdated = this.outdated && this.layer !== "noise";
    const isWaiting = isOutdated || this.#unready("unfinished").some((rect) => camera.shows(rect));
    const label = isWaiting ? this.waiting : labels[this.layer];
    if (this.brush) {
      return html`${this.#painter.render(this.brush, isWaiting)}<span class="tag alone">${label}</span>`;
    }
    return html`${this.box && html`<div class="box" .style=${placed(camera.onStage(this.box))}></div>`}
    ${renderDivider({ camera, split: this.split, label, onMove: (split) => this.#send("split", split) })}
    ${this.layer === "noise" ? this.#heatMap?.renderLegend() : nothing}`;
  }
}

customElements.define("patchprior-viewer", Viewer);
