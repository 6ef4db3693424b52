/**
 * What the four elements share: state mirrored to attributes, loading on approach, pausing off screen,
 * failures as sentences, and the Link and Embed buttons. A figure never touches the address bar.
 */
// biome-ignore-all lint/complexity/noThisInStatic: `this` is the subclass, which declares the fields.
import { type CSSResultGroup, html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { button, message, progress, segmented } from "../controls.ts";
import { theme } from "../theme.ts";
import tokens from "../tokens.css?inline";
import { choice, type Fields, list, quote, type State } from "./fields.ts";
import frame from "./figure.css?inline";
import { approach, Presence } from "./presence.ts";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export abstract class Figure<F extends Fields = Fields> extends LitElement {
  static override styles: CSSResultGroup = [unsafeCSS(tokens), theme, unsafeCSS(frame)];

  /** The state. A field named `view`, made by `views`, gets tabs. */
  static fields: Fields = {};
  /** The groups of controls that the `controls` attribute may name, each with its label in the Embed dialog. */
  static controls: Record<string, string> = {};
  /** One line that says what the figure shows: the title of its frame and the text of its still picture. */
  static description = "";

  static get allControls(): Record<string, string> {
    return { ...(this.fields.view && { view: "Views" }), ...this.controls, share: "Link and Embed" };
  }

  static get allFields(): Fields {
    const controls = Object.keys(this.allControls);
    return {
      ...this.fields,
      controls: list(choice([...controls, "none"], "none"), controls),
      theme: choice(["auto", "light", "dark"], "auto"),
    };
  }

  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, ...Object.keys(this.allFields)];
  }

  readonly kind = this.constructor as typeof Figure;
  readonly #fields = this.kind.allFields;
  readonly #presence = new Presence(this);
  readonly #tasks = new Map<string, AbortController>();
  readonly #complaints = new Map<string, string>();
  readonly #changed = new Set<string>();
  readonly #redraw = () => this.requestUpdate();
  #state = Object.fromEntries(Object.entries(this.#fields).map(([name, field]) => [name, field.initial]));
  #opening: Record<string, unknown> = {};
  #loaded = false;
  #failure?: { text: string; retry?: () => void };

  /** Set by a page that is all about this figure, which may then take the wheel, drops and pastes. */
  standalone = false;

  /** Resolves once the figure has come near the screen and loaded. */
  readonly ready = new Promise<void>((resolve) => {
    this.addEventListener("patchprior-ready", () => resolve(), { once: true });
  });

  get state(): State<F> {
    return this.#state as State<F>;
  }

  /** The state that differs from the defaults, as text: the attributes of a snippet, or the parameters of a link. */
  get parameters(): Record<string, string> {
    const texts = Object.entries(this.#state).map(([name, value]) => [name, String(value)] as const);
    return Object.fromEntries(texts.filter(([name, text]) => text !== String(this.#fields[name]?.initial)));
  }

  /** Whether the figure shows a photo of the user's own, which must not end up in a snippet's still picture. */
  get showsOwnPhoto(): boolean {
    return false;
  }

  /** Changes the state. A name or value that is not allowed is reported in the figure and changes nothing. */
  set(changes: Partial<State<F>>): void {
    const unknown = Object.keys(changes).filter((name) => !Object.hasOwn(this.#fields, name));
    for (const [name, value] of Object.entries(changes)) {
      const text = String(value);
      if (!unknown.includes(name) && this.#parse(name, text) !== undefined) this.setAttribute(name, text);
    }
    if (unknown.length === 0) return;
    const named = `${unknown.slice(0, 8).map(quote).join(", ")}${unknown.length > 8 ? " and more" : ""}`;
    const known = Object.keys(this.#fields).join(", ");
    this.#complaints.set("", `Ignored ${named}: this figure’s settings are ${known}.`);
    this.requestUpdate();
  }

  /** Returns to the state that the figure opened in. */
  reset(): void {
    this.set(this.#opening as State<F>);
  }

  /** Fetches what the first picture needs. Called on approach, and again if it failed and the user retries. */
  protected abstract load(): Promise<void>;

  /** The figure's content, once loaded. */
  protected abstract renderFigure(): unknown;

  /** Called before drawing, with every name just after `load`, and from then on with the names that changed. */
  protected stateChanged(_names: ReadonlySet<keyof F>): void {}

  /** Whether the `controls` attribute lets this group show. */
  shows(control: string): boolean {
    return (this.#state.controls as string[]).includes(control);
  }

  /** Whether the reader has asked for nothing to move unless they start it. */
  protected get reducedMotion(): boolean {
    return reducedMotion.matches;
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

  /** Runs `task`, after aborting the last one of that name. Draws when it ends; a failure is shown with "Try again". */
  async run(name: string, task: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.cancel(name);
    const controller = new AbortController();
    this.#tasks.set(name, controller);
    try {
      await task(controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) this.fail(error, () => this.run(name, task));
    }
    if (this.#tasks.get(name) === controller) this.#tasks.delete(name);
    this.requestUpdate();
  }

  running(name: string): boolean {
    return this.#tasks.has(name);
  }

  cancel(name: string): void {
    this.#tasks.get(name)?.abort();
    this.#tasks.delete(name);
    this.requestUpdate();
  }

  /** Shows the error's message, which should be a sentence with a next step. */
  protected fail(error: unknown, retry?: () => void): void {
    this.#failure = { text: error instanceof Error ? error.message : String(error), retry };
    this.emit("error", { message: this.#failure.text });
    this.requestUpdate();
  }

  /** Sends the event `patchprior-<name>`, which bubbles. */
  emit(name: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(`patchprior-${name}`, { detail, bubbles: true, composed: true }));
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    super.attributeChangedCallback(name, old, text);
    const field = this.#fields[name];
    if (!field) return;
    const value = text === null ? field.initial : this.#parse(name, text);
    if (value === undefined || String(value) === String(this.#state[name])) return;
    this.#state = { ...this.#state, [name]: value };
    this.#changed.add(name);
    this.requestUpdate();
    if (this.hasUpdated) this.emit("change", this.state);
  }

  /** The value of a field's text, or nothing and a complaint. */
  #parse(name: string, text: string): unknown {
    const { parse, expected } = this.#fields[name];
    const value = parse(text);
    if (value === undefined) {
      this.#complaints.set(name, `Ignored “${name}”: it is ${quote(text)}, but must be ${expected}.`);
    }
    if (value === undefined || this.#complaints.delete(name)) this.requestUpdate();
    return value;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    darkScheme.addEventListener("change", this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    darkScheme.removeEventListener("change", this.#redraw);
  }

  async #start(): Promise<void> {
    this.#opening = this.#state;
    await approach(this);
    await this.run("load", async () => {
      await this.load();
      this.#loaded = true;
      this.#changed.clear();
      this.stateChanged(new Set(Object.keys(this.#fields)));
      this.requestUpdate();
      await this.updateComplete;
      this.emit("ready");
    });
  }

  protected override update(properties: PropertyValues): void {
    if (!this.hasUpdated) this.#start();
    const names = new Set(this.#changed);
    this.#changed.clear();
    if (this.#loaded && names.size > 0) this.stateChanged(names);
    super.update(properties);
    // `stateChanged` may itself have changed the state, and Lit ignores requests made during an update.
    if (this.#changed.size > 0) this.requestUpdate();
  }

  protected override render(): unknown {
    return html`<div class="frame" part="frame" lang="en-GB">
      ${this.#renderViews()} ${this.renderProblems()} ${this.#loaded ? this.renderFigure() : this.#renderWaiting()}
      ${this.shows("share") ? html`<div class="share">${this.renderShare()}</div>` : nothing}
    </div>`;
  }

  #renderViews() {
    const options = this.#fields.view?.options;
    if (!options || !this.shows("view")) return nothing;
    const onChange = (view: unknown) => this.setAttribute("view", String(view));
    return segmented({ label: "View", hideLabel: true, value: this.#state.view, options, onChange });
  }

  /** The element's own children are its still picture, which stands in until it has loaded. */
  #renderWaiting() {
    return html`<div class="waiting"><slot>${this.#failure ? nothing : progress({ label: "Loading" })}</slot></div>`;
  }

  protected renderProblems() {
    const complaints = [...this.#complaints].map(([name, text]) => {
      const onDismiss = () => {
        this.#complaints.delete(name);
        this.requestUpdate();
      };
      return message({ text, kind: "error", onDismiss });
    });
    if (!this.#failure) return complaints;
    const { text, retry } = this.#failure;
    const onDismiss = () => {
      this.#failure = undefined;
      this.requestUpdate();
    };
    const onClick = () => {
      onDismiss();
      retry?.();
    };
    const action = retry && { label: "Try again", onClick };
    return [
      ...complaints,
      message({ text, kind: "error", action, onDismiss: this.#loaded ? onDismiss : undefined }),
    ];
  }

  protected renderShare() {
    const open = (form: "link" | "embed") =>
      this.run("share", async () => (await import("./share-dialog.ts")).share(this as Figure, form));
    return [
      button({ label: "Link", icon: "link", kind: "quiet", onClick: () => open("link") }),
      button({ label: "Embed", icon: "code", kind: "quiet", onClick: () => open("embed") }),
    ];
  }
}
