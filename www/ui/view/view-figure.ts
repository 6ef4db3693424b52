/** A figure that is made of views. It shows the one that `view` names, or the one panel that `panel` names. */
// biome-ignore-all lint/complexity/noThisInStatic: `this` is the subclass, which declares the views.
import { type CSSResultGroup, html, nothing, unsafeCSS } from "lit";
import { citationLine } from "../citations.ts";
import { button, message, progress, select } from "../controls.ts";
import { type Export, ExportMenu } from "../export/menu.ts";
import { choice, type Fields, flag } from "../figure/fields.ts";
import { Figure } from "../figure/figure.ts";
import { isControlKey } from "../figure/keys.ts";
import { formulaStyles } from "../formula.ts";
import { exportsOf } from "../panels.ts";
import { tabs } from "./tabs.ts";
import styles from "./view.css?inline";
import type { View, ViewClass } from "./view.ts";

const standInNotice =
  "This link was made with a photo or a model that stays on its owner’s device, so one of ours stands in for it.";

export abstract class ViewFigure<F extends Fields> extends Figure<F> {
  static override styles: CSSResultGroup = [Figure.styles, formulaStyles, unsafeCSS(styles)];
  static override parts = { ...Figure.parts, captions: "Captions", tables: "Table and CSV" };

  /** A class for each value of the `view` field. */
  static views: Record<string, ViewClass<never>> = {};

  /** How many of the views are tabs. The rest lie under More. */
  static tabCount = 5;

  /** What the figure's own page shows if its address sets nothing, where that is not the defaults. */
  static opening?: object;

  static override get allControls(): Record<string, string> {
    const { share, ...others } = super.allControls;
    return { ...others, text: "Explanation", images: "SVG and PNG", present: "Present", share };
  }

  static override get allFields(): Fields {
    const panels = Object.values(this.views).flatMap(({ panels }) => Object.keys(panels));
    return {
      ...super.allFields,
      panel: choice(["all", ...new Set(panels)], "all"),
      /** Marks a link that was made while the figure showed something that no link can carry. */
      standin: flag(false),
    };
  }

  /** Made by `createViews` from the classes. */
  protected abstract readonly views: Record<string, View>;

  declare readonly kind: typeof ViewFigure;
  readonly #exportMenu = new ExportMenu(this, () => this.#exports());
  #shown?: View;
  /** Whether a panel on show is still waiting for its first result. */
  #isIncomplete = false;
  /** Whether the last drawing showed something that a link cannot carry. */
  #neededStandIn = false;
  /** The panel that the reader has turned to, while they are shown one at a time. */
  #page?: string;

  /** The name of the view on show: the one that `view` names, unless `panel` names a panel of another. */
  protected get viewName(): string {
    const { view, panel } = this.state as Record<string, string>;
    const hasPanel = (name: string) => Object.hasOwn(this.kind.views[name].panels, panel);
    return [view, ...Object.keys(this.kind.views)].find(hasPanel) ?? view;
  }

  get #view(): View {
    return this.views[this.viewName];
  }

  override get panels(): Record<string, string> {
    return this.kind.views[this.viewName].panels;
  }

  override get busy(): boolean {
    return super.busy || (this.#isIncomplete && this.#view.busy);
  }

  protected load(): Promise<void> {
    return this.#show().prepare();
  }

  protected override beforeDrawing(changed: ReadonlySet<string>): void {
    super.beforeDrawing(changed);
    if (this.loaded) this.#show().update();
    const needsStandIn = this.leftOut !== undefined;
    if (needsStandIn === this.#neededStandIn) return;
    this.#neededStandIn = needsStandIn;
    this.set({ standin: needsStandIn } as object);
  }

  #show(): View {
    const view = this.#view;
    if (this.#shown && view !== this.#shown) {
      this.#shown.leave();
      this.dismissFailure();
    }
    this.#shown = view;
    return view;
  }

  /** An address with no parameters would show `opening`, so a link to the default state names its view. */
  override get parameters(): Record<string, string> {
    const parameters = super.parameters;
    const isBare = this.kind.opening && Object.keys(parameters).length === 0;
    return isBare ? { view: this.viewName } : parameters;
  }

  override connectedCallback(): void {
    if (this.kind.opening && this.standalone && !this.hasUpdated && !this.hasAttributes())
      this.set(this.kind.opening);
    super.connectedCallback();
    document.addEventListener("keydown", this.#onPageKey);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener("keydown", this.#onPageKey);
  }

  readonly #onPageKey = (event: KeyboardEvent): void => {
    if (this.standalone && event.target === document.body) this.#onKey(event);
  };

  #onKey(event: KeyboardEvent): void {
    const { key, defaultPrevented, altKey, ctrlKey, metaKey } = event;
    if (isControlKey(event) || defaultPrevented || altKey || ctrlKey || metaKey) return;
    if (this.#shown?.onKey(key.length === 1 ? key.toLowerCase() : key)) event.preventDefault();
  }

  protected override render() {
    const { presenting, loaded } = this;
    return html`<div class="frame ${presenting ? "slide" : ""}" part="frame" lang="en-GB" role=${loaded ? nothing : "group"}
      aria-label=${loaded ? nothing : this.kind.description} @keydown=${this.#onKey}>
      ${this.#renderTabs()} ${presenting ? html`<div class="exit">${this.renderShare()}</div>` : nothing}
      <div class="problems stack tight">${this.renderProblems()}</div>
      ${this.#renderStandIn()} ${loaded ? this.#renderView() : this.renderWaiting()}
      <div class="footer">
        ${citationLine(this.#view.citations ?? this.kind.citations)} ${presenting ? nothing : this.#renderButtons()}
      </div>
    </div>`;
  }

  /** Called when the reader picks a tab. */
  protected chooseView(view: string): void {
    this.setAttribute("view", view);
  }

  #renderTabs() {
    const { view, panel } = this.state as Record<string, string>;
    const options = this.kind.fields.view?.options;
    if (!options || panel !== "all" || !this.shows("view")) return nothing;
    const onChange = (view: unknown) => this.chooseView(String(view));
    return tabs({ value: view as unknown, options, count: this.kind.tabCount, onChange });
  }

  #renderStandIn() {
    if (!this.state.standin || this.leftOut) return nothing;
    return message({ text: standInNotice, onDismiss: () => this.removeAttribute("standin") });
  }

  #renderButtons() {
    // With only CSV on offer and none of the view's own, the style sheet hides the menu unless there is a chart.
    const needsChart = !this.shows("images") && this.#viewExports().length === 0;
    const menu = html`<div class=${needsChart ? "needs-chart" : ""}>${this.#exportMenu.render()}</div>`;
    const onPresent = () => this.present();
    const buttons = [
      (this.shows("images") || this.state.tables) && menu,
      this.shows("present") &&
        button({ label: "Present", icon: "screen", kind: "quiet", onClick: onPresent }),
      this.shows("share") && this.renderShare(),
    ];
    return html`<div class="share" ?hidden=${!buttons.some(Boolean)}>${buttons.map((one) => one || nothing)}</div>`;
  }

  #viewExports(): Export[] {
    return this.loaded ? this.#view.exports() : [];
  }

  #exports(): Export[] {
    const all = [...exportsOf(this.frame), ...this.#viewExports()];
    return all.filter(({ format }) => (format === "CSV" ? this.state.tables : this.shows("images")));
  }

  /** The picture comes first, then the controls, then the words. On a slide, all of which is in view, the controls lead. */
  #renderView() {
    const view = this.#view;
    const ready = view.panels();
    // After a failure, the message stands in for what is missing.
    const awaited = html`<div class="awaited">${view.busy ? progress({ label: "Loading" }) : nothing}</div>`;
    const panels = Object.fromEntries(Object.keys(this.panels).map((name) => [name, ready[name] ?? awaited]));
    const pages = Object.entries(this.panels).filter(([name]) => panels[name] !== nothing);
    const isWhole = this.state.panel === "all";
    const isPaged = isWhole && this.paged && pages.length > 1;
    const [page] = pages.find(([name]) => name === this.#page) ?? pages[0] ?? [];
    // The name of the one panel on show, if there is only one.
    const alone = isPaged ? page : isWhole ? undefined : String(this.state.panel);
    this.#isIncomplete = (alone ? [panels[alone]] : Object.values(panels)).includes(awaited);

    const onChange = (name: string) => {
      this.#page = name;
      this.requestUpdate();
    };
    const whole = () => (this.presenting ? view.slide(panels) : view.layout(panels));
    const caption = view.caption();
    return html`<div class="stack view" aria-busy=${view.busy}>
      ${this.presenting ? view.controls() : nothing}
      ${alone ? html`<div class="alone">${panels[alone]}</div>` : whole()}
      ${isPaged ? select({ label: "Panel", value: page, options: pages, onChange }) : nothing}
      ${this.presenting ? nothing : [view.controls(), alone ? nothing : view.below(panels)]}
      ${isWhole && this.shows("text") ? html`<p class="prose explanation">${view.explanation}</p>` : nothing}
      ${caption ? html`<p class="caption note prose">${caption}</p>` : nothing}
    </div>`;
  }
}
