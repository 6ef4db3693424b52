/** The Export menu, which lists every file that can be made of what a figure shows. */
import { html, nothing, type ReactiveControllerHost } from "lit";
import { button } from "../controls.ts";

export type Export = { title: string; format: "PNG" | "SVG" | "CSV"; save(): unknown };

export class ExportMenu {
  readonly #host: ReactiveControllerHost;
  readonly #list: () => Export[];
  /** The entries of the menu, while it is open. */
  #exports?: Export[];

  constructor(host: ReactiveControllerHost, list: () => Export[]) {
    this.#host = host;
    this.#list = list;
  }

  #open(isOpen: boolean): void {
    this.#exports = isOpen ? this.#list() : undefined;
    this.#host.requestUpdate();
  }

  /** Closes the menu, and returns the focus to its button. */
  #close({ target }: Event): void {
    (target as Element).closest(".export")?.querySelector("button")?.focus();
    this.#open(false);
  }

  render() {
    const exports = this.#exports;
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !exports) return;
      event.preventDefault();
      this.#close(event);
    };
    const onFocusOut = ({ currentTarget, relatedTarget }: FocusEvent) => {
      if (!(currentTarget as Element).contains(relatedTarget as Node)) this.#open(false);
    };
    const onClick = () => this.#open(!exports);
    // Safari gives a clicked button no focus, and gives it to the nearest ancestor with a `tabindex` instead.
    return html`<div class="export" tabindex="-1" @keydown=${onKey} @focusout=${onFocusOut}>
      ${button({ label: "Export", icon: "download", kind: "quiet", expanded: Boolean(exports), onClick })}
      ${exports ? this.#renderList(exports) : nothing}
    </div>`;
  }

  #renderList(exports: Export[]) {
    const choice = ({ title, format }: Export) => {
      const onClick = (event: Event) => {
        // The entry is looked up again, since a figure that is playing has changed since the menu opened.
        this.#list()
          .find((now) => now.title === title && now.format === format)
          ?.save();
        this.#close(event);
      };
      return html`<button type="button" class="button" aria-label="${format} of ${title}" @click=${onClick}>${format}</button>`;
    };
    const row = (title: string) =>
      html`<li><span>${title}</span>${exports.filter((one) => one.title === title).map(choice)}</li>`;
    const titles = [...new Set(exports.map(({ title }) => title))];
    return html`<ul>${titles.length > 0 ? titles.map(row) : html`<li>There is nothing to export yet.</li>`}</ul>`;
  }
}
