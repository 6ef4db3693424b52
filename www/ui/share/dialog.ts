/** The dialog behind the Link and Embed buttons. It is loaded on first use. */
import { html, LitElement, nothing, unsafeCSS } from "lit";
import { clamp } from "../../common/clamp.ts";
import { button, closeButton, message, progress, segmented, select, toggle } from "../controls.ts";
import { download } from "../download.ts";
import { demoAddress, isLocal, pageAddress, site } from "../figure/site.ts";
import { theme } from "../theme.ts";
import styles from "./dialog.css?inline";
import { preview, stillWidth } from "./preview.ts";
import type { Shareable } from "./shareable.ts";
import { frameSnippet, markdownSnippet, scriptSnippet } from "./snippets.ts";

const advice = {
  link: "Opens this figure with the same settings. A photo of your own is never part of a link.",
  frame: "For any blog, even one that strips scripts. Feed readers get the still picture.",
  script: "For a site that you control: figures share one engine and fit their height to the page.",
  markdown:
    "For a README or a forum: a still picture that links to the figure. Save the picture beside your text.",
};

const snippets = { frame: frameSnippet, script: scriptSnippet, markdown: markdownSnippet };

const localWarning =
  "This site is on a local address, which your readers cannot reach. Publish it, and press Embed on the published copy.";

const unavailable =
  "A blog cannot load figures from this offline file. Press Embed on the patchprior site instead.";

/** The least height in which the dialog can be used, in pixels. */
const leastHeight = 400;

const forms = [
  ["frame", "Iframe"],
  ["script", "Script and element"],
  ["markdown", "Markdown"],
] as const;

const themes = [
  ["auto", "Reader’s"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

/** Opens the dialog for `figure`, unless it is open already. */
export async function share(figure: Shareable, form: "link" | "embed"): Promise<void> {
  if (figure.renderRoot.querySelector("patchprior-share-dialog")) return;
  const dialog = new ShareDialog(figure, form === "link" ? "link" : "frame");
  dialog.visible = await visiblePart();
  figure.renderRoot.append(dialog);
  // A figure that is still loading would give too short a frame, and an empty still picture.
  while (figure.busy && dialog.isConnected) await new Promise(requestAnimationFrame);
  if (dialog.isConnected) await dialog.refresh();
}

/** The part of the window that can be seen. Of a tall iframe, that may be a small strip. */
function visiblePart(): Promise<DOMRectReadOnly> {
  const probe = document.documentElement.appendChild(document.createElement("div"));
  probe.style.cssText = "position: fixed; inset: 0; pointer-events: none";
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([{ intersectionRect }]) => {
      observer.disconnect();
      probe.remove();
      resolve(intersectionRect);
    });
    observer.observe(probe);
  });
}

class ShareDialog extends LitElement {
  static override styles = [theme, unsafeCSS(styles)];
  static override properties = {
    form: { state: true },
    outcome: { state: true },
    withStill: { state: true },
  };

  declare form: keyof typeof advice;
  declare outcome: string;
  declare withStill: boolean;
  visible?: DOMRectReadOnly;

  readonly #figure: Shareable;
  /** The figure's state when the dialog opened, so that the text holds still while the figure plays on. */
  readonly #parameters: Record<string, string>;
  /** The attributes that are chosen here, and what each is by default. */
  readonly #defaults: Record<string, string>;
  #choices: Record<string, string>;
  /** The groups of controls that the view has, of all those that the element has. */
  #offered: ReadonlySet<string>;
  #height = 0;
  #picture?: { canvas: HTMLCanvasElement; still: string };

  constructor(figure: Shareable, form: keyof typeof advice) {
    super();
    const { allControls, parts } = figure.kind;
    this.#figure = figure;
    this.#parameters = figure.parameters;
    this.#defaults = {
      ...("panel" in figure.state && { panel: "all" }),
      controls: Object.keys(allControls).join(),
      theme: "auto",
      ...Object.fromEntries(Object.keys(parts).map((name) => [name, "true"])),
      presenting: "false",
    };
    this.#choices = Object.fromEntries(
      Object.keys(this.#defaults).map((name) => [name, String(figure.state[name])]),
    );
    this.#offered = new Set(figure.offeredControls);
    this.form = form;
    this.outcome = "";
    this.withStill = true;
  }

  /** Measures and paints the figure as it has now been chosen to look. */
  async refresh(): Promise<void> {
    if (this.form === "link" || site.oneFile) return;
    const choices = this.#choices;
    const { height, offered, picture } = await preview(this.#figure, choices);
    this.#offered = offered;
    this.#height = height;
    this.requestUpdate();
    const canvas = await picture;
    if (choices !== this.#choices) return;
    this.#picture = { canvas, still: shrink(canvas) };
    this.requestUpdate();
  }

  #choose(changes: Record<string, string>): void {
    this.#choices = { ...this.#choices, ...changes };
    this.outcome = "";
    this.requestUpdate();
    if (this.#picture) this.refresh();
  }

  get #text(): string {
    const { localName, kind, leftOut } = this.#figure;
    const demo = localName.replace("patchprior-", "");
    const all = Object.entries({ ...this.#parameters, ...this.#choices });
    const parameters = Object.fromEntries(all.filter(([name, text]) => text !== this.#defaults[name]));
    if (this.form === "link") return demoAddress(demo, parameters);
    // A blog's readers need no notice that a sample stands in for a photo that its author tried.
    delete parameters.standin;
    const still = leftOut || (!this.withStill && this.form !== "markdown") ? undefined : this.#picture?.still;
    const { description } = kind;
    return snippets[this.form]({ demo, description, parameters, height: this.#height, still });
  }

  get #dialog() {
    return this.renderRoot.querySelector("dialog") as HTMLDialogElement;
  }

  protected override firstUpdated(): void {
    const { style } = this.#dialog;
    if (this.visible && this.visible.height < innerHeight - 1) {
      // In a strip too thin to work in, the dialog starts higher up, and the host page scrolls to it.
      const height = clamp(this.visible.height, leastHeight, innerHeight);
      const top = clamp(this.visible.top, 0, innerHeight - height);
      style.top = `${top}px`;
      style.bottom = `${innerHeight - top - height}px`;
      style.maxHeight = `${height - 16}px`;
    }
    this.#dialog.showModal();
  }

  #copy(): void {
    this.renderRoot.querySelector("textarea")?.select();
    // Unlike `navigator.clipboard`, this works in an iframe and without HTTPS.
    const copied = document.execCommand("copy");
    this.outcome = copied ? "Copied." : "The text is selected: copy it with your keyboard or menu.";
  }

  protected override render() {
    const isLink = this.form === "link";
    // Keys pressed here are not meant for the figure's own shortcuts.
    const contain = (event: Event) => event.stopPropagation();
    return html`<dialog aria-labelledby="title" lang="en-GB" @close=${() => this.remove()} @keydown=${contain}>
      <div class="stack">
        <div class="row spread">
          <h2 id="title">${isLink ? "Link to this figure" : "Embed this figure"}</h2>
          ${closeButton("Close", () => this.#dialog.close())}
        </div>
        ${!isLink && site.oneFile ? message({ text: unavailable }) : this.#renderForm(isLink)}
      </div>
    </dialog>`;
  }

  #renderForm(isLink: boolean) {
    if (!isLink && !this.#picture) return progress({ label: "Waiting for the figure" });
    const { leftOut, localName } = this.#figure;
    const onChange = (form: typeof this.form) => {
      this.form = form;
      this.outcome = "";
    };
    const savePicture = () =>
      this.#picture?.canvas.toBlob((blob) => blob && download(`${localName}.png`, blob));
    return html`
      ${isLink ? nothing : segmented({ label: "Embed as", hideLabel: true, value: this.form, options: forms, onChange })}
      <p class="caption">${advice[this.form]}</p>
      ${leftOut && message({ text: isLink ? leftOut : `${leftOut} The snippet has no still picture.` })}
      ${!isLink && isLocal(new URL(site.root).hostname) ? message({ text: localWarning }) : nothing}
      <div class="row">${this.#renderMenus()}</div>
      <fieldset class="row"><legend class="caption">Look</legend>${this.#renderParts(isLink)}${this.#renderStillChoice()}</fieldset>
      <fieldset class="row"><legend class="caption">Controls to show</legend>${this.#renderControls()}</fieldset>
      <div class="result">
        ${this.#picture && html`<img class="thumbnail" alt="How it will look" src=${this.#picture.still} />`}
        <textarea readonly aria-label=${isLink ? "Link" : "Snippet"} rows="3" .value=${this.#text}></textarea>
      </div>
      <div class="row">
        ${button({ label: "Copy", kind: "primary", onClick: () => this.#copy() })}
        ${isLink ? nothing : button({ label: "Download picture", icon: "download", onClick: savePicture })}
        <span class="caption" role="status">${this.outcome}</span>
      </div>
      ${isLink || localName === "patchprior-denoise" ? nothing : renderTerms()}
    `;
  }

  #renderMenus() {
    const panels = Object.entries({ all: "The whole view", ...this.#figure.panels });
    const { panel, theme } = this.#choices;
    return html`
      ${panels.length > 1 ? select({ label: "Panel", value: panel, options: panels, onChange: (panel) => this.#choose({ panel }) }) : nothing}
      ${segmented<string>({ label: "Theme", value: theme, options: themes, onChange: (theme) => this.#choose({ theme }) })}
    `;
  }

  #renderParts(isLink: boolean) {
    const parts = { ...this.#figure.kind.parts, ...(isLink && { presenting: "Presenting mode" }) };
    return Object.entries(parts).map(([name, label]) =>
      toggle({
        label,
        checked: this.#choices[name] === "true",
        onChange: (checked) => this.#choose({ [name]: String(checked) }),
      }),
    );
  }

  #renderStillChoice() {
    if (!this.#picture || this.#figure.leftOut || this.form === "markdown") return nothing;
    const onChange = (checked: boolean) => {
      this.withStill = checked;
    };
    const label = `Still picture (${Math.round(this.#picture.still.length / 1000)} kB)`;
    return toggle({ label, checked: this.withStill, onChange });
  }

  #renderControls() {
    const { allControls } = this.#figure.kind;
    const shown = this.#choices.controls.split(",");
    const names = Object.keys(allControls);
    const checkbox = (name: string) => {
      const onChange = (checked: boolean) => {
        const chosen = names.filter((other) => (other === name ? checked : shown.includes(other)));
        this.#choose({ controls: chosen.join() || "none" });
      };
      return toggle({ label: allControls[name], checked: shown.includes(name), onChange });
    };
    return names.filter((name) => this.#offered.has(name)).map(checkbox);
  }
}

function renderTerms() {
  return html`<p class="caption">
    Most of the teaching models were trained on data that is for non-commercial use. Before you use a figure
    commercially, read <a href=${pageAddress("credits")} target="_blank">their terms</a>.
  </p>`;
}

/** A data address, small enough for a snippet. */
function shrink(picture: HTMLCanvasElement): string {
  const canvas = document.createElement("canvas");
  canvas.width = Math.min(stillWidth, picture.width);
  canvas.height = Math.round((picture.height * canvas.width) / picture.width);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.7);
}

customElements.define("patchprior-share-dialog", ShareDialog);
