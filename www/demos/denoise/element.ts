/** `<patchprior-denoise>`: the photo tool. It opens on a sample, and takes photos that are picked, dropped or pasted. */
import { html, nothing, unsafeCSS } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import type { Photo } from "../../engine/photo/session.ts";
import { noisySamples } from "../../samples/index.ts";
import { button, filePicker, message, progress } from "../../ui/controls.ts";
import type { State } from "../../ui/figure/fields.ts";
import { Figure } from "../../ui/figure/figure.ts";
import { icon } from "../../ui/icons.ts";
import styles from "./denoise.css?inline";
import { canRetry, type Entry, isOwn, notices } from "./entry.ts";
import { fields } from "./fields.ts";
import { droppedFiles } from "./files.ts";
import { renderList } from "./list.ts";
import { renderOutput } from "./output.ts";
import { Queue } from "./queue.ts";
import { renderMore, renderStrength } from "./settings.ts";
import { pace, stage } from "./status.ts";
import type { Point, Pose } from "./viewer/camera.ts";
import "./viewer/viewer.ts";

type Values = State<typeof fields>;

export class Denoise extends Figure<typeof fields> {
  static override fields = fields;
  static override controls = { open: "Open", strength: "Strength", more: "More", zoom: "Zoom", save: "Save" };
  static override description = "A noisy photo, before and after a patch prior cleans it";
  static override styles = [Figure.styles, unsafeCSS(styles)];
  static override properties = { expanded: { state: true }, dragging: { state: true } };

  declare private expanded: boolean;
  declare private dragging: boolean;
  #connection?: AbortController;
  readonly #queue = new Queue({
    changed: () => this.requestUpdate(),
    finished: ({ name, noise }) => this.emit("done", { name, sigma: noise?.sigma }),
    failed: (error) => this.fail(error),
  });

  /** Opens photos, as if they had been picked. */
  open(files: Iterable<File>): void {
    const entries = [...files].map((source) => ({ name: source.name, source }));
    if (entries.length > 0) this.#queue.add(entries);
  }

  override get showsOwnPhoto(): boolean {
    return this.#queue.entries.some(isOwn);
  }

  /** The queue fetches what each photo needs, and reports failures photo by photo. */
  protected async load(): Promise<void> {}

  protected override stateChanged(names: ReadonlySet<keyof Values>): void {
    const { quality, strength, colour: colourStrength, grain } = this.state;
    if ((["quality", "strength", "colour", "grain"] as const).some((name) => names.has(name))) {
      this.#queue.setSettings({ quality, strength, colourStrength, grain });
    }
    // A photo may have been opened before the figure came near the screen.
    if (names.has("sample") && !this.showsOwnPhoto) this.#openSample();
  }

  #openSample(): void {
    const source = noisySamples[this.state.sample];
    if (this.#queue.selected?.source !== source) this.#queue.add([{ name: source.label, source }]);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    window.addEventListener(
      "beforeunload",
      (event) => this.#queue.unsaved.length > 0 && event.preventDefault(),
      { signal },
    );
    document.addEventListener("paste", (event) => this.#onPaste(event), { signal });
    // On its own page a drop that just misses the figure would replace the page with the photo.
    const target: GlobalEventHandlers = this.standalone ? document : this;
    target.addEventListener("dragover", (event) => this.#onDrag(event), { signal });
    target.addEventListener("dragleave", (event) => this.#onDrag(event), { signal });
    target.addEventListener("drop", (event) => this.#onDrag(event), { signal });
    this.#queue.resume();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connection?.abort();
    this.#queue.close();
  }

  #onPaste(event: ClipboardEvent): void {
    const files = event.clipboardData?.files;
    if (!files?.length || !this.shows("open") || !(this.standalone || this.matches(":focus-within"))) return;
    event.preventDefault();
    this.open(files);
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files") || !this.shows("open")) return;
    event.preventDefault();
    this.dragging = event.type === "dragover";
    if (event.type !== "drop") return;
    droppedFiles(event.dataTransfer).then(
      (files) =>
        files.length > 0 ? this.open(files) : this.fail("That folder is empty. Drop some photos instead."),
      () => this.fail("That folder could not be read. Use Open to choose its photos instead."),
    );
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !this.expanded) return;
    this.expanded = false;
    this.renderRoot.querySelector<HTMLElement>(".adjust button")?.focus();
  }

  protected override render() {
    return html`<div class="frame" part="frame" lang="en-GB" @keydown=${this.#onKey}>${this.renderFigure()}</div>`;
  }

  protected renderFigure() {
    const queue = this.#queue;
    const { selected } = queue;
    return html`
      <div class="work">
        <div class="stage">
          ${this.#renderStage()}
          ${this.dragging ? html`<p class="drop">Drop photos here</p>` : nothing}
        </div>
        ${queue.isBatch ? renderList(queue) : nothing}
      </div>
      <div class="notices">
        ${this.renderProblems()} ${selected && !selected.error ? notices(selected).map((text) => message({ text })) : nothing}
      </div>
      ${this.#renderBar()}
    `;
  }

  #renderStage() {
    const { selected, photo, stopped } = this.#queue;
    if (selected?.error) return this.#renderFailure(selected, selected.error);
    if (!selected || !photo) {
      const waiting = stopped ? nothing : progress({ label: "Opening" });
      return html`<div class="centre">${selected && isOwn(selected) ? waiting : html`<slot>${waiting}</slot>`}</div>`;
    }
    const invitation = html`<p class="invitation">
      ${icon("lock")}<span><strong>Denoise your own photo.</strong> <span class="ways">Open, drop or paste it.</span>
      It never leaves this device.</span>
    </p>`;
    return html`${keyed(photo, this.#renderViewer(selected, photo))}
    ${!isOwn(selected) && this.shows("open") && !this.expanded ? invitation : nothing}`;
  }

  #renderViewer({ source }: Entry, photo: Photo) {
    const { view, split, zoom, x, y } = this.state;
    const own = source instanceof File;
    const focus = own ? { x: 0.5, y: 0.5 } : source.focus;
    const origin: Point = { x: focus.x * photo.info.displayWidth, y: focus.y * photo.info.displayHeight };
    const pose = own ? { ...origin, zoom: 1 } : { x: origin.x + x, y: origin.y + y, zoom };
    const onPose = ({ detail }: CustomEvent<Pose>) => {
      const offset = { x: Math.round(detail.x - origin.x), y: Math.round(detail.y - origin.y) };
      if (!own) this.set({ ...offset, zoom: Number(detail.zoom.toPrecision(4)) });
    };
    return html`<patchprior-viewer
      .photo=${photo}
      .pose=${guard(Object.values(pose), () => pose)}
      .layer=${view === "removed" ? "removed" : "after"}
      .split=${split}
      .tools=${this.shows("zoom")}
      .greedy=${this.standalone}
      @pose=${onPose}
      @split=${({ detail }: CustomEvent<number>) => this.set({ split: detail })}
      @lost=${({ detail }: CustomEvent) => this.#queue.lose(photo, detail)}
    ></patchprior-viewer>`;
  }

  #renderFailure(entry: Entry, error: Error) {
    // On a small screen the message scrolls, and a keyboard must be able to reach all of it.
    return html`<div class="centre" tabindex="0">
      <div class="failure">
        ${icon("warning")}
        <div role="alert"><p class="name">${entry.name}</p><p>${error.message}</p></div>
        ${canRetry(error) ? button({ label: "Try again", onClick: () => this.#queue.retry(entry) }) : nothing}
      </div>
    </div>`;
  }

  #renderBar() {
    const queue = this.#queue;
    const { job } = queue;
    const own = this.showsOwnPhoto;
    const change = (changes: Partial<Values>) => this.set(changes);
    const toggleMore = () => {
      this.expanded = !this.expanded;
    };
    const onFiles = (files: File[]) => this.open(files);
    const open = filePicker({
      label: "Open",
      accept,
      multiple: true,
      kind: own ? undefined : "primary",
      onFiles,
    });
    const more = button({
      label: "More",
      icon: "sliders",
      expanded: Boolean(this.expanded),
      onClick: toggleMore,
    });
    const fraction = job?.phase === "cleaning" ? job.fraction : nothing;
    return html`<div class="bar">
      ${job ? html`<progress aria-label="Progress" value=${fraction}></progress>` : nothing}
      ${this.shows("open") ? html`<div class="open">${open}</div>` : nothing}
      ${this.shows("strength") ? html`<div class="strength">${renderStrength(this.state, change)}</div>` : nothing}
      ${this.shows("more") ? html`<div class="adjust">${more}</div>${this.#renderMore(change)}` : nothing}
      ${this.#renderStatus()}
      ${this.shows("share") && !own ? html`<div class="share">${this.renderShare()}</div>` : nothing}
      ${this.shows("save") ? renderOutput(queue) : nothing}
    </div>`;
  }

  #renderMore(change: (changes: Partial<Values>) => void) {
    if (!this.expanded) return nothing;
    const onSample = (sample: Values["sample"]) => {
      this.set({ sample, zoom: 1, x: 0, y: 0 });
      this.#openSample();
    };
    return renderMore({
      state: this.state,
      change,
      entry: this.#queue.selected,
      offersView: this.shows("view"),
      onSample,
    });
  }

  #renderStatus() {
    const queue = this.#queue;
    const { selected, job } = queue;
    if (!selected) return html`<div class="status"></div>`;
    const { source, name, info, wanted } = selected;
    const title = source instanceof File ? name : `Sample with simulated noise · ${source.credit}`;
    const size = info && `${info.displayWidth} × ${info.displayHeight}`;
    const detail = job?.entry === selected ? pace(job) : size;
    const cancel = button({ label: "Cancel", kind: "quiet", onClick: () => queue.stop() });
    const resume = button({ label: "Resume", kind: "quiet", onClick: () => queue.resume() });
    return html`<div class="status">
      <div class="words">
        <p class="numeric">
          <strong role="status">${stage(queue, selected)}${wanted ? ", then saving" : ""}</strong>${detail ? ` · ${detail}` : ""}
        </p>
        <p class="caption" title=${title}>${title}</p>
      </div>
      ${job || queue.stopped ? (queue.stopped ? resume : cancel) : nothing}
    </div>`;
  }
}

/** Some systems do not count these as images, and would grey them out in the picker. */
const accept = "image/*,.heic,.heif,.avif,.tif,.tiff";

customElements.define("patchprior-denoise", Denoise);
