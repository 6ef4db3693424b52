/** What panels are made of: a titled picture, a chart, and the sentence that gives a result. */
import { html, nothing } from "lit";
import type { Chart, ChartSpec } from "./chart/chart.ts";
import "./chart/chart.ts";
import type { Export } from "./export/menu.ts";

type Picture = {
  title: string;
  /** A few words after the title. */
  subtitle?: string;
  /** What is exported as a PNG. */
  body: unknown;
  /** What must be seen for the picture to be read, such as a key to its colours. */
  key?: unknown;
  caption?: unknown;
  /** Its greatest width in pixels, when it is shown alone. */
  widest?: number;
};

export function picture({ title, subtitle, body, key, caption, widest }: Picture) {
  return html`<div class="picture" data-title=${title} .style=${widest ? `--widest: ${widest}px` : ""}>
    <header><h2 class="minor">${title}${subtitle && html` <span class="caption">${subtitle}</span>`}</h2></header>
    <div class="body">${body}</div>
    ${key}${note(caption)}
  </div>`;
}

export function chart(spec: ChartSpec) {
  return html`<patchprior-chart .spec=${spec}></patchprior-chart>`;
}

/** The files that can be made of the pictures and charts on show in `parent`. */
export function exportsOf(parent: Element): Export[] {
  const panels = [...parent.querySelectorAll<HTMLElement>(".picture, patchprior-chart")];
  return panels
    .filter((panel) => panel.offsetWidth > 0)
    .flatMap((panel) => {
      const { title } = panel.dataset;
      if (title === undefined) return (panel as Chart).exports;
      const body = panel.querySelector(".body") as HTMLElement;
      const save = async () => (await import("./export/still.ts")).savePng(title, body);
      return { title, format: "PNG", save };
    });
}

/** Small print, which an author or a lecturer may leave out. */
export function note(text: unknown) {
  return text ? html`<p class="caption note">${text}</p>` : nothing;
}

/** The sentence that states the result of an experiment. Screen readers announce it when it arrives. */
export function finding(text: string | false | undefined) {
  return html`<p class=${text ? "finding numeric" : "unseen"} role="status">${text || nothing}</p>`;
}
