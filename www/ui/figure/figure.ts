/**
 * What all the elements share: loading on approach, pausing off screen, showing failures, presenting, and the
 * Link and Embed buttons. A figure never touches the address bar.
 */
// biome-ignore-all lint/complexity/noThisInStatic: `this` is the subclass, which declares the fields.
import {
  type CSSResultGroup,
  html,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  unsafeCSS,
} from "lit";
import { type Citation, zoranWeiss } from "../citations.ts";
import { button, closeButton, message, progress } from "../controls.ts";
import type { Shareable } from "../share/shareable.ts";
import { theme } from "../theme.ts";
import tokens from "../tokens.css?inline";
import { choice, type Fields, flag, list } from "./fields.ts";
import frame from "./figure.css?inline";
import { isControlKey } from "./keys.ts";
import { placeholders } from "./placeholder.ts";
import { approach, Presence } from "./presence.ts";
import { Presentation } from "./presentation.ts";
import { Stateful } from "./stateful.ts";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** `key` is that of the work that failed, if it had one. */
type Failure = { text: string; retry?: () => void; key?: unknown };

export abstract class Figure<F extends Fields = Fields> extends Stateful<F> implements Shareable {
  static override styles: CSSResultGroup = [unsafeCSS(tokens), theme, unsafeCSS(frame)];

  /** The attributes that hold the figure's own state. */
  static fields: Fields = {};
  /** The groups of controls that the `controls` attribute may name, each with its label in the Embed dialog. */
  static controls: Record<string, string> = {};
  /** The parts that show unless an attribute of their name is "false", each with its label in that dialog. */
  static parts: Record<string, string> = { card: "Card" };
  /** One line that says what the figure shows: the title of its frame and the text of its still picture. */
  static description = "";
  /** For a figure that fills whatever box it is given, the height to give it. The others are as high as their content. */
  static boxHeight?: number;
  /** The papers that the line under the figure names. */
  static citations: readonly Citation[] = [zoranWeiss];

  static override properties: PropertyDeclarations = { paged: { state: true } };

  static get allControls(): Record<string, string> {
    return { ...(this.fields.view && { view: "Views" }), ...this.controls, share: "Link and Embed" };
  }

  static override get allFields(): Fields {
    const controls = Object.keys(this.allControls);
    return {
      ...this.fields,
      controls: list(choice([...controls, "none"], "none"), controls),
      theme: choice(["auto", "light", "dark"], "auto"),
      ...Object.fromEntries(Object.keys(this.parts).map((name) => [name, flag(true)])),
      presenting: flag(false),
    };
  }

  /** The class of this figure, whose static members describe it. */
  readonly kind = this.constructor as typeof Figure;
  readonly #presence = new Presence(this);
  readonly #presentation = new Presentation(this);
  readonly #work = new Map<unknown, AbortController>();
  readonly #redraw = () => this.requestUpdate();
  readonly #offeredControls = new Set<string>();
  #loaded = false;
  #failure?: Failure;

  /** Set by a page that is all about this figure, which may then take the wheel, keys, drops and pastes. */
  standalone = false;

  /** Set by a page that has no room for a whole view. A figure with several panels then shows one at a time. */
  declare paged?: boolean;

  /** Resolves once the figure has come near the screen and loaded. */
  readonly ready = new Promise<void>((resolve) => {
    this.addEventListener("patchprior-ready", () => resolve(), { once: true });
  });

  constructor() {
    super();
    // A slide show around the figure would otherwise turn its page on the same keys.
    this.addEventListener("keydown", (event) => {
      if (event.defaultPrevented || isControlKey(event)) event.stopPropagation();
    });
  }

  /** Fetches what the first picture needs. Called on approach, and again if it failed and the user retries. */
  protected abstract load(): Promise<void>;

  /** Called before drawing with the names of the fields that changed. The first call, just after `load`, names them all. */
  protected stateChanged(_names: ReadonlySet<keyof F>): void {}

  protected get loaded(): boolean {
    return this.#loaded;
  }

  /** Whether part of the figure has yet to be drawn for the first time. */
  get busy(): boolean {
    return this.running("load");
  }

  /** The groups of controls that the figure has in its present state, shown or not. */
  get offeredControls(): ReadonlySet<string> {
    return this.#offeredControls;
  }

  get frame(): HTMLElement {
    return this.renderRoot.querySelector(".frame") as HTMLElement;
  }

  /** Whether the figure shows a photo of the user's own, which must not end up in a snippet's still picture. */
  get showsOwnPhoto(): boolean {
    return false;
  }

  /** A sentence for the reader about anything on show that a link cannot carry. */
  get leftOut(): string | undefined {
    return this.showsOwnPhoto ? "Your photo stays here: others will see a sample instead." : undefined;
  }

  /** The panels that could be shown alone, by name, with their labels. */
  get panels(): Record<string, string> {
    return {};
  }

  get presenting(): boolean {
    return this.state.presenting === true;
  }

  /** Whether the reader has asked for nothing to move unless they start it. */
  get reducedMotion(): boolean {
    return reducedMotion.matches;
  }

  /** Whether the `controls` attribute lets this group show. */
  shows(control: string): boolean {
    this.#offeredControls.add(control);
    return (this.state.controls as string[]).includes(control);
  }

  /** Starts presenting, on the whole screen if the browser allows it. */
  present(): void {
    this.#presentation.start();
  }

  /** Resolves at once while the figure is on screen, and otherwise when it is back. Long work awaits it between steps. */
  seen(): Promise<void> {
    return this.#presence.seen();
  }

  /** The next animation frame in which the figure is on screen. */
  async nextFrame(): Promise<number> {
    await this.seen();
    return new Promise(requestAnimationFrame);
  }

  /** Cancels any earlier work under `key`, runs `work`, and redraws when it ends. A failure is shown with "Try again". */
  async run(
    key: unknown,
    work: (signal: AbortSignal) => Promise<void>,
    retry: () => void = () => this.run(key, work),
  ): Promise<void> {
    this.cancel(key);
    const controller = new AbortController();
    this.#work.set(key, controller);
    try {
      await work(controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) this.fail(error, retry, key);
    }
    if (this.#work.get(key) === controller) this.#work.delete(key);
    this.requestUpdate();
  }

  running(key: unknown): boolean {
    return this.#work.has(key);
  }

  /** Aborts the work of this key, or withdraws its failure. */
  cancel(key: unknown): void {
    this.#work.get(key)?.abort();
    this.#work.delete(key);
    if (this.#failure?.key === key) this.#failure = undefined;
    this.requestUpdate();
  }

  /** Shows the error's message, which should be a sentence with a next step. */
  protected fail(error: unknown, retry?: () => void, key?: unknown): void {
    this.#failure = { text: error instanceof Error ? error.message : String(error), retry, key };
    this.emit("error", { message: this.#failure.text });
    this.requestUpdate();
    // The control that was used may lie far below the message.
    const reveal = () => this.renderRoot.querySelector(".problems")?.scrollIntoView({ block: "nearest" });
    if (this.matches(":focus-within")) this.updateComplete.then(reveal);
  }

  protected dismissFailure(): void {
    this.#failure = undefined;
    this.requestUpdate();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    darkScheme.addEventListener("change", this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    darkScheme.removeEventListener("change", this.#redraw);
  }

  protected beforeDrawing(changed: ReadonlySet<string>): void {
    if (!this.hasUpdated) this.#start();
    if (this.#loaded && changed.size > 0) this.stateChanged(changed);
  }

  protected override update(properties: PropertyValues): void {
    const first = !this.hasUpdated;
    this.#offeredControls.clear();
    super.update(properties);
    // Until the figure has controls, Tab stops at its frame, so that it scrolls into view and loads.
    this.frame.tabIndex = this.#loaded ? -1 : 0;
    // The frame takes over from the `tabindex` that the embed script gave the element while its code was on the way.
    if (!first || !placeholders.get(this)?.holdsTabStop) return;
    if (this.matches(":focus")) this.frame.focus({ preventScroll: true });
    this.removeAttribute("tabindex");
  }

  async #start(): Promise<void> {
    await approach(this);
    await this.run("load", async () => {
      await this.load();
      this.#loaded = true;
      this.stateChanged(new Set(Object.keys(this.state)));
      this.requestUpdate();
      await this.updateComplete;
      this.emit("ready");
    });
  }

  /** The element's own children are its still picture, which stands in until it has loaded. */
  protected renderWaiting() {
    return html`<div class="waiting"><slot>${this.#failure ? nothing : progress({ label: "Loading" })}</slot></div>`;
  }

  protected renderProblems() {
    if (!this.#failure) return this.renderComplaints();
    const { text, retry } = this.#failure;
    const onDismiss = () => this.dismissFailure();
    const onClick = () => {
      onDismiss();
      retry?.();
    };
    const action = retry && { label: "Try again", onClick };
    return [
      ...this.renderComplaints(),
      message({ text, kind: "error", action, onDismiss: this.#loaded ? onDismiss : undefined }),
    ];
  }

  protected renderShare() {
    if (this.presenting) return closeButton("Stop presenting", () => this.#presentation.stop());
    const open = (form: "link" | "embed") => {
      if (this.running("share")) return;
      this.run("share", async () => (await import("../share/dialog.ts")).share(this, form));
    };
    return [
      button({ label: "Link", icon: "link", kind: "quiet", onClick: () => open("link") }),
      button({ label: "Embed", icon: "code", kind: "quiet", onClick: () => open("embed") }),
    ];
  }
}
