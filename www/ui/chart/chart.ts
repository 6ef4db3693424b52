/** <patchprior-chart>: a chart with a legend, a table of its values and exports as CSV and SVG. */
import { css, html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { painted } from "../canvas.ts";
import { saveCsv } from "../csv.ts";
import type { Export } from "../export/menu.ts";
import {
  type ChartSpec,
  colourOf,
  fileTitle,
  heightOf,
  MARGIN,
  ROW_HEIGHT,
  type Series,
  tableOf,
} from "./spec.ts";
import toolStyles from "./tools.css?inline";

export type { Axis, ChartSpec, Series } from "./spec.ts";

const significant = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 4 });

/** Kept once it has been imported, so that later charts are drawn without waiting. */
let drawing: typeof import("./draw.ts") | undefined;

export class Chart extends LitElement {
  static override properties = { spec: { attribute: false }, tabulated: { state: true } };

  static override styles = [
    unsafeCSS(toolStyles),
    css`
    :host { display: block; min-width: 0; font-size: 14px; }
    header { display: flex; align-items: baseline; min-height: 28px; }
    strong { flex: 1; font-weight: 600; }
    :focus-visible { outline: 2px solid var(--accent); }
    ul { display: flex; flex-wrap: wrap; gap: 0 16px; margin: 0 0 4px; padding: 0; list-style: none; color: var(--muted); }
    li svg { margin-right: 6px; }
    .drawing { display: flex; }
    .strips { width: 27%; width: round(down, min(27%, 6 * ${ROW_HEIGHT}px), ${ROW_HEIGHT}px); padding-top: ${MARGIN.top}px; }
    .strips div { display: flex; justify-content: end; height: ${ROW_HEIGHT}px; overflow: hidden; }
    .strips canvas { flex: none; image-rendering: pixelated; }
    .plot { flex: 1; color: var(--muted); contain: strict; }
    .plot svg { display: block; font: inherit; font-size: 12px; font-variant-numeric: tabular-nums; }
    .table { max-height: 256px; overflow: auto; }
    table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
    th, td { padding: 2px 8px; border-bottom: 1px solid var(--line); text-align: left; }
  `,
  ];

  /** Assign a new object to redraw; any number of assignments in one frame draw once. */
  declare spec: ChartSpec | undefined;
  declare private tabulated: boolean;

  #resizing = new ResizeObserver(() => this.#drawSoon());
  #frame = 0;

  override connectedCallback() {
    super.connectedCallback();
    this.#resizing.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.#resizing.disconnect();
  }

  get exports(): Export[] {
    const { spec } = this;
    if (!spec) return [];
    return [
      { title: spec.title, format: "SVG", save: () => this.#saveSvg(spec) },
      { title: spec.title, format: "CSV", save: () => saveCsv(fileTitle(spec), tableOf(spec)) },
    ];
  }

  override render() {
    const { spec } = this;
    if (!spec) return nothing;
    const legend = (spec.legend ?? spec.series.length > 1) ? spec.series.map(legendEntry) : [];
    if (spec.subtitle) legend.unshift(html`<li><span>${spec.subtitle}</span></li>`);
    return html`
      <header>
        <strong>${spec.title}</strong>
        <button class="tool tabular" aria-label="Table of ${spec.title}" aria-pressed=${this.tabulated === true} @click=${this.#toggleTable}>Table</button>
        ${this.exports.map(
          ({ title, format, save }) =>
            html`<button class="tool export" aria-label="${format} of ${title}" @click=${save}>${format}</button>`,
        )}
      </header>
      ${legend.length > 0 ? html`<ul>${legend}</ul>` : nothing}
      <div class="drawing" aria-hidden="true">
        ${spec.strips ? html`<div class="strips">${spec.strips.map(strip)}</div>` : nothing}
        <div class="plot" .style=${`height: ${heightOf(spec)}px`}></div>
      </div>
      ${this.tabulated ? table(spec) : nothing}
    `;
  }

  override updated(changed: PropertyValues) {
    if (changed.has("spec")) this.#drawSoon();
  }

  #toggleTable = () => {
    this.tabulated = !this.tabulated;
  };

  /** Draws without waiting for the next frame. */
  async draw(): Promise<void> {
    drawing ??= await import("./draw.ts");
    const plot = this.renderRoot.querySelector(".plot");
    if (this.spec && plot?.clientWidth) plot.replaceChildren(drawing.draw(this.spec, plot.clientWidth));
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.draw());
  }

  async #saveSvg(spec: ChartSpec) {
    const [{ saveSvg }] = await Promise.all([import("../export/svg.ts"), this.draw()]);
    const parts = "strong, li span, li svg, .strips canvas, .plot > svg";
    saveSvg(fileTitle(spec), this, this.renderRoot.querySelectorAll(parts));
  }
}

function strip(image: ImageData | undefined) {
  const size = image && `width: ${(ROW_HEIGHT * image.width) / image.height}px; height: ${ROW_HEIGHT}px`;
  return html`<div>${image && html`<canvas .style=${size} ${painted(image)}></canvas>`}</div>`;
}

function legendEntry(series: Series, index: number) {
  const colour = colourOf(series, index);
  const mark = series.mark ?? "line";
  const lineWidth = mark === "bars" ? 9 : mark === "points" ? 0 : 2;
  return html`<li>
    <svg width="20" height="10" aria-hidden="true" stroke=${colour}>
      <path d="M0 5h20" stroke-width=${lineWidth} stroke-dasharray=${series.dashed ? "5 3" : "none"} />
      <circle cx="10" cy="5" r=${mark.endsWith("points") ? 3.5 : 0} stroke-width="1.5"
        fill=${series.dashed ? "var(--paper)" : colour} />
    </svg><span>${series.name}</span>
  </li>`;
}

function table(spec: ChartSpec) {
  const { columns, rows } = tableOf(spec);
  const cell = (value: string | number) =>
    html`<td>${typeof value === "number" ? significant.format(value) : value}</td>`;
  return html`<div class="table" role="group" tabindex="0" aria-label=${spec.title}>
    <table>
      <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody>
    </table>
  </div>`;
}

customElements.define("patchprior-chart", Chart);
