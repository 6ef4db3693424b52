/** `<patchprior-denoise>`: the photo tool. It opens on a sample, and takes photos that are picked, dropped or pasted. */
import { html, nothing, type PropertyValues, unsafeCSS } from "lit";
import { downloads, type Rect } from "../../engine/index.ts";
import { noisySamples } from "../../samples/index.ts";
import { citationLine, epll } from "../../ui/citations.ts";
import { button, filePicker } from "../../ui/controls.ts";
import { Figure } from "../../ui/figure/figure.ts";
import { AutoScroll } from "./auto-scroll.ts";
import dockStyles from "./dock.css?inline";
import { Entry, type Settings } from "./entry.ts";
import { fields, settingNames, sharedSettings, type Values } from "./fields.ts";
import { receiveFiles } from "./intake.ts";
import layoutStyles from "./layout.css?inline";
import { arrange, type Shape, watchShape } from "./layout.ts";
import listStyles from "./list.css?inline";
import { renderList } from "./list.ts";
import { noiseMapTask } from "./noise-map.ts";
import { renderNotices } from "./notices.ts";
import { renderChoices, renderLocationQuestion, renderSave } from "./output.ts";
import partStyles from "./parts.css?inline";
import { Queue } from "./queue.ts";
import { Repairs } from "./repairs.ts";
import { renderMore, renderStrength } from "./settings.ts";
import { renderStage } from "./stage.ts";
import { renderProgress, renderStatus } from "./status.ts";

class Denoise extends Figure<typeof fields> {
  static override fields = fields;
  static override controls = {
    open: "Open",
    strength: "Strength",
    repair: "Repair",
    more: "More",
    zoom: "Zoom",
    save: "Save",
  };
  static override description = "A noisy photo, before and after a patch prior cleans it";
  static override citations = [epll];
  static override boxHeight = 580;
  static override styles = [Figure.styles, [partStyles, listStyles, layoutStyles, dockStyles].map(unsafeCSS)];
  static override properties = {
    expanded: { state: true },
    dragging: { state: true },
    measuring: { state: true },
    shape: { state: true },
  };

  /** Whether the settings behind "More" are open. */
  declare private expanded?: boolean;
  declare private dragging?: boolean;
  declare private measuring?: boolean;
  declare private shape?: Shape;
  #connection?: AbortController;
  readonly #queue = new Queue({
    changed: () => this.requestUpdate(),
    selected: ({ settings }) => {
      this.measuring = false;
      this.#show(settings);
    },
    finished: ({ name, noise }) => this.emit("done", { name, sigma: noise?.sigma }),
    failed: (error) => this.fail(error),
  });
  readonly #noiseMap = noiseMapTask(this, this.#queue, () => this.state.view === "noise");
  readonly #autoScroll = new AutoScroll(this.#queue);
  readonly #repairs = new Repairs(this.#queue, () => this.requestUpdate());

  /** Opens photos, as if they had been picked. */
  open(files: Iterable<File>): void {
    const entries = [...files].map((file) => new Entry(file, sharedSettings(this.state)));
    if (entries.length > 0) this.#queue.add(entries);
  }

  override get showsOwnPhoto(): boolean {
    return this.#queue.entries.some((entry) => entry.isOwn);
  }

  override get leftOut(): string | undefined {
    const strokes = this.#queue.selected?.isRepaired
      ? "Your strokes stay here: others will see none."
      : undefined;
    return super.leftOut ?? strokes;
  }

  override get busy(): boolean {
    return super.busy || this.#queue.job !== undefined;
  }

  /** The settings of a user's photo belong to that photo, so an address does not bring them back without it. */
  override get parameters(): Record<string, string> {
    const isKept = ([name]: string[]) => !this.showsOwnPhoto || name === "sample" || !(name in fields);
    return Object.fromEntries(Object.entries(super.parameters).filter(isKept));
  }

  /** The queue fetches what each photo needs, and reports failures photo by photo. */
  protected async load(): Promise<void> {}

  protected override stateChanged(names: ReadonlySet<keyof Values>): void {
    const { state } = this;
    const { entries, selected } = this.#queue;
    // The controls change the selected photo first, and the attributes after it.
    // So an attribute that differs from that photo was set by the page, and is meant for every photo.
    const fromPage = settingNames.filter(
      (name) => names.has(name) && state[name] !== selected?.settings[name],
    );
    this.#queue.adjust(entries, () => Object.fromEntries(fromPage.map((name) => [name, state[name]])));
    if (names.has("brush")) this.#queue.setBrushInUse(state.brush);
    // A photo may have been opened before the figure came near the screen.
    if (names.has("sample") && !this.showsOwnPhoto) this.#openSample();
  }

  #openSample(): void {
    const source = noisySamples[this.state.sample];
    if (this.#queue.selected?.source !== source)
      this.#queue.add([new Entry(source, sharedSettings(this.state))]);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const warn = (event: Event) => this.#queue.unsaved.length > 0 && event.preventDefault();
    window.addEventListener("beforeunload", warn, { signal });
    downloads.addEventListener("progress", () => this.requestUpdate(), { signal });
    const reshape = (shape: Shape) => {
      this.shape = shape;
    };
    watchShape(this, reshape, signal);
    receiveFiles(
      this,
      {
        accepts: () => this.shows("open"),
        open: (files) => this.open(files),
        dragging: (isOver) => {
          this.dragging = isOver;
        },
        fail: (text) => this.fail(text),
      },
      signal,
    );
    this.#queue.resume();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connection?.abort();
    this.#queue.close();
  }

  protected override beforeDrawing(changed: ReadonlySet<string>): void {
    super.beforeDrawing(changed);
    this.#noiseMap.update();
  }

  protected override updated(changed: PropertyValues): void {
    this.#autoScroll.reveal(this.renderRoot, changed.has("expanded") && !this.expanded);
    if (!changed.has("expanded") || !this.expanded) return;
    const more = this.#find(".more");
    more?.focus({ preventScroll: true });
    more?.parentElement?.scrollTo({ top: more.offsetTop });
  }

  #find(selector: string): HTMLElement | null {
    return this.renderRoot.querySelector<HTMLElement>(selector);
  }

  /** Copies a photo's settings to the attributes. It skips equal ones, to keep any message about a bad value on show. */
  #show(settings: Settings): void {
    const differing = settingNames.filter((name) => settings[name] !== this.state[name]);
    this.set(Object.fromEntries(differing.map((name) => [name, settings[name]])));
  }

  readonly #adjust = (changes: Partial<Settings>): void => {
    const { selected } = this.#queue;
    if (!selected) return;
    this.#queue.adjust([selected], () => changes);
    this.#show(selected.settings);
  };

  /** The box becomes a setting only once it has been measured, so that a bad one spoils nothing. */
  #measure(box: Rect | null): void {
    const { selected, photo } = this.#queue;
    this.#stopMeasuring();
    if (!box || !selected || !photo) return;
    this.dismissFailure();
    photo.estimate({ measure: box }).then(
      () => this.#queue.adjust([selected], () => ({ measure: box, level: undefined })),
      (error) => photo === this.#queue.photo && this.fail(error),
    );
  }

  #stopMeasuring(): void {
    this.measuring = false;
    this.#find(".noise button")?.focus({ preventScroll: true });
  }

  #onKey(event: KeyboardEvent): void {
    if (this.state.brush) this.#repairs.onKey(event);
    if (event.key !== "Escape") return;
    if (this.measuring) this.#stopMeasuring();
    else if (this.expanded) {
      this.expanded = false;
      this.#find(".more-button button")?.focus();
    } else if (this.state.brush && this.shows("repair")) {
      this.set({ brush: false });
      this.#find(".repair button")?.focus();
    } else return;
    event.preventDefault();
  }

  protected override render() {
    return html`<div class="frame" part="frame" lang="en-GB" @keydown=${this.#onKey}>${this.#renderParts()}</div>`;
  }

  #renderParts() {
    const queue = this.#queue;
    const own = this.showsOwnPhoto;
    const { brush } = this.state;
    const { expanded = false, measuring = false } = this;
    const when = (control: string, part: unknown) => (this.shows(control) ? part : nothing);
    const stage = renderStage({
      figure: this,
      queue,
      mapping: this.state.view === "noise" ? this.#noiseMap.value : undefined,
      expanded,
      measuring,
      brush: brush && !measuring ? this.#repairs.brush : undefined,
      onMeasure: (box) => this.#measure(box),
    });
    const onFiles = (files: File[]) => this.open(files);
    const open = filePicker({ label: "Open", multiple: true, kind: own ? undefined : "primary", onFiles });
    const toggleMore = () => {
      this.expanded = !this.expanded;
      this.measuring = false;
    };
    const more = button({ label: "More", icon: "sliders", expanded, onClick: toggleMore });
    const toggleBrush = () => {
      this.measuring = false;
      this.set({ brush: !brush, view: "result" });
    };
    const repair = button({ label: "Repair", icon: "brush", pressed: brush, onClick: toggleBrush });
    return arrange(this.shape ?? "wide", {
      stage: [stage, this.dragging ? html`<p class="drop">Drop photos here</p>` : nothing],
      alerts: [renderLocationQuestion(queue), this.renderProblems()],
      notices: renderNotices(queue, () => this.requestUpdate()),
      progress: renderProgress(queue),
      status: renderStatus(queue, this.shows("more") && !expanded ? toggleMore : undefined),
      citations: citationLine(this.kind.citations),
      strength: when("strength", renderStrength(this.state, this.#adjust)),
      repair: when("repair", html`<div class="repair">${repair}</div>`),
      brush: brush ? this.#repairs.render() : nothing,
      more: when("more", expanded ? this.#renderMore() : nothing),
      list: renderList(queue),
      choices: when("save", renderChoices(queue)),
      open: when("open", html`<div class="open">${open}</div>`),
      moreButton: when("more", html`<div class="more-button">${more}</div>`),
      share: when("share", own ? nothing : html`<div class="share">${this.renderShare()}</div>`),
      save: when("save", renderSave(queue)),
    });
  }

  #renderMore() {
    const { selected, entries, photo, isBatch } = this.#queue;
    const toggleMeasuring = () => {
      this.measuring = !this.measuring;
    };
    const all = selected && {
      onApply: () => this.#queue.adjust(entries, (entry) => entry.settingsLike(selected)),
      isApplied: entries.every((entry) => entry.isLike(selected)),
    };
    return renderMore({
      state: this.state,
      entry: selected,
      adjust: this.#adjust,
      measuring: Boolean(this.measuring),
      onMeasure: photo && toggleMeasuring,
      all: isBatch ? all : undefined,
      onView: this.shows("view") ? (view) => this.set({ view }) : undefined,
      onSample: (sample) => {
        this.set({ sample, zoom: 1, x: 0, y: 0 });
        this.#openSample();
      },
    });
  }
}

customElements.define("patchprior-denoise", Denoise);
