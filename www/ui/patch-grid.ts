/** <patchprior-patches>: square grey patches, enlarged without smoothing, above a note of their grey scale. */
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { type GreyScale, greyImage, paint } from "./canvas.ts";

const twoDigits = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 2 });

/**
 * `--patch-size` is the least width of a patch, and the columns follow from it unless `columns` is set.
 * With `selected` set the grid is a list box, and fires "choose" with the index as its detail.
 */
class PatchGrid extends LitElement {
  static override properties = {
    patches: { attribute: false },
    side: { type: Number },
    label: {},
    scale: { attribute: false, hasChanged: (now: unknown, was: unknown) => String(now) !== String(was) },
    columns: { type: Number },
    captions: { attribute: false },
    selected: { type: Number },
    describe: { attribute: false },
    quiet: { type: Boolean },
  };

  static override styles = css`
    :host { display: block; min-width: 0; }
    .grid {
      display: grid; gap: var(--patch-gap, 3px); outline: none;
      grid-template-columns: repeat(auto-fill, minmax(var(--patch-size, 36px), 1fr));
    }
    canvas { display: block; width: 100%; aspect-ratio: 1; image-rendering: pixelated; }
    [role="option"] { cursor: pointer; }
    [role="option"]:hover canvas { outline: 2px solid var(--muted); }
    [role="option"][aria-selected="true"] canvas { outline: 3px solid var(--accent); }
    .grid:focus-visible [aria-selected="true"] canvas { position: relative; box-shadow: 0 0 0 6px var(--ink); }
    small, p { color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; }
    small { display: block; padding: 4px 0; text-align: center; line-height: 1.2; white-space: pre-line; }
    p { margin: 6px 0 0; }
  `;

  /** `side` by `side` values for each patch, one patch after another. */
  declare patches: Float32Array;
  declare side: number;
  /** What the patches are, for screen readers. */
  declare label: string;
  declare scale: GreyScale;
  declare columns: number | undefined;
  /** A few characters to show under each patch. */
  declare captions: readonly string[] | undefined;
  declare selected: number | undefined;
  /** Names a patch that can be chosen. */
  declare describe: (index: number) => string;
  /** Leaves out the note of the grey scale, where the text nearby gives it. */
  declare quiet: boolean;

  constructor() {
    super();
    this.patches = new Float32Array();
    this.side = 8;
    this.scale = "each";
    this.describe = (index) => `Patch ${index + 1}`;
  }

  get #count() {
    return Math.floor(this.patches.length / this.side ** 2);
  }

  override render() {
    const choosing = this.selected !== undefined && this.#count > 0;
    const layout = this.columns ? `grid-template-columns: repeat(${this.columns}, minmax(0, 1fr))` : "";
    return html`
      <div class="grid" .style=${layout}
        role=${choosing ? "listbox" : "img"} aria-label=${this.label} tabindex=${choosing ? 0 : nothing}
        aria-activedescendant=${choosing ? `patch-${this.selected}` : nothing} @keydown=${this.#move}>
        ${Array.from({ length: this.#count }, (_, index) => this.#renderPatch(index))}
      </div>
      ${this.quiet ? nothing : html`<p>${describeScale(this.scale)}</p>`}
    `;
  }

  override updated(changed: PropertyValues) {
    if (!["patches", "side", "scale"].some((name) => changed.has(name))) return;
    const area = this.side ** 2;
    this.renderRoot.querySelectorAll("canvas").forEach((canvas, index) => {
      const patch = this.patches.subarray(index * area, (index + 1) * area);
      paint(canvas, greyImage(patch, this.side, this.scale));
    });
  }

  #renderPatch(index: number) {
    const choosing = this.selected !== undefined;
    const name = choosing ? this.describe(index) : nothing;
    return html`<div id="patch-${index}" role=${choosing ? "option" : nothing} aria-label=${name} title=${name}
      aria-selected=${choosing ? index === this.selected : nothing} @click=${choosing ? () => this.#choose(index) : nothing}>
      <canvas></canvas>${this.captions ? html`<small>${this.captions[index]}</small>` : nothing}
    </div>`;
  }

  #move(event: KeyboardEvent) {
    if (this.selected === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    const columns = getComputedStyle(event.currentTarget as Element).gridTemplateColumns.split(" ").length;
    const index = {
      ArrowLeft: this.selected - 1,
      ArrowRight: this.selected + 1,
      ArrowUp: this.selected - columns,
      ArrowDown: this.selected + columns,
      Home: 0,
      End: this.#count - 1,
    }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (index >= 0 && index < this.#count) this.#choose(index);
  }

  #choose(index: number) {
    this.selected = index;
    this.dispatchEvent(new CustomEvent("choose", { detail: index }));
  }
}

function describeScale(scale: GreyScale): string {
  if (scale === "each") return "Mid grey is zero; each patch is stretched to its own extremes.";
  const [black, white] = scale.map((value) => twoDigits.format(value).replace("-", "−"));
  return `Black is ${black} and white is ${white}.`;
}

customElements.define("patchprior-patches", PatchGrid);
