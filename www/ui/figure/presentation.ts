/** The presenting mode: the figure fills one screen, as large as will fit. */
import type { LitElement, ReactiveController } from "lit";
import { clearFit, fit, onResize } from "./fit.ts";

type Presenter = LitElement & {
  readonly presenting: boolean;
  readonly frame: HTMLElement;
  readonly kind: { boxHeight?: number };
};

/** Any narrower, and figures begin to stack their columns. */
const narrowestLayout = 840;

export class Presentation implements ReactiveController {
  readonly #figure: Presenter;
  readonly #resizing = onResize(() => this.#refit());
  #active?: AbortController;

  constructor(figure: Presenter) {
    this.#figure = figure;
    figure.addController(this);
  }

  start(): void {
    this.#figure.setAttribute("presenting", "true");
    // A frame or a phone may refuse, and the figure then fills the box that it has.
    this.#figure.requestFullscreen?.().catch(() => {});
    this.#figure.frame?.focus({ preventScroll: true });
  }

  stop(): void {
    this.#figure.removeAttribute("presenting");
    this.#figure.frame.focus({ preventScroll: true });
  }

  hostConnected(): void {
    this.#figure.requestUpdate();
  }

  hostUpdated(): void {
    if (this.#figure.presenting && this.#figure.isConnected) this.#enter();
    else this.#leave();
  }

  hostDisconnected(): void {
    this.#leave();
  }

  #enter(): void {
    if (this.#active) return;
    const figure = this.#figure;
    this.#active = new AbortController();
    const { signal } = this.#active;
    const onKey = (event: KeyboardEvent) => {
      const isOurs = event.target === document.body || event.composedPath().includes(figure);
      if (event.key === "Escape" && isOurs && !event.defaultPrevented) this.stop();
    };
    document.addEventListener("keydown", onKey, { signal });
    figure.addEventListener("fullscreenchange", () => figure.matches(":fullscreen") || this.stop(), {
      signal,
    });
    if (figure.kind.boxHeight) return;
    this.#resizing.observe(figure);
    this.#resizing.observe(figure.frame);
  }

  #leave(): void {
    if (!this.#active) return;
    this.#active.abort();
    this.#active = undefined;
    this.#resizing.disconnect();
    clearFit(this.#figure.frame);
    this.#figure.style.overflowY = "";
    if (this.#figure.matches(":fullscreen")) document.exitFullscreen();
  }

  #refit(): void {
    const { frame, clientWidth: width, clientHeight: height } = this.#figure;
    if (!this.#active || width * height === 0) return;
    const narrowest = Math.min(width, narrowestLayout);
    const fits = fit(frame, { width, height }, { narrowest, largestScale: Number.POSITIVE_INFINITY });
    // A figure that cannot fit legibly scrolls. One that was scaled down must not, though its unscaled layout overflows.
    this.#figure.style.overflowY = fits ? "" : "auto";
  }
}
