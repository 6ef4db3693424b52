/** The dialog behind Link and Embed. It is loaded when one of them is first pressed. */
import { css, html, LitElement, nothing } from "lit";
import { button, message, segmented, toggle } from "../controls.ts";
import { download } from "../download.ts";
import { theme } from "../theme.ts";
import type { Figure } from "./figure.ts";
import { demoAddress, site } from "./site.ts";
import { frameSnippet, scriptSnippet } from "./snippets.ts";
import { paintStill } from "./still.ts";

/** The width of the still picture inside a snippet: that of a blog's column. */
const stillWidth = 720;

const advice = {
  link: "Opens this figure with the same settings. A photo of your own is never part of a link.",
  frame: "For any blog, even one that strips scripts. Feed readers get the still picture.",
  script: "For a site that you control: figures share one engine and fit their height to the page.",
};

const ownPhotoLeftOut =
  "Your photo stays here: the snippet shows a sample instead, and has no still picture.";

/** Opens the dialog for `figure`. */
export async function share(figure: Figure, form: "link" | "embed"): Promise<void> {
  const frame = figure.renderRoot.querySelector(".frame") as HTMLElement;
  const dialog = new ShareDialog(figure);
  if (form === "embed") {
    dialog.form = "frame";
    dialog.picture = await paintStill(frame, 1);
  }
  frame.append(dialog);
}

class ShareDialog extends LitElement {
  static override styles = [
    theme,
    css`
      :host { position: absolute; }
      dialog {
        width: min(600px, 100vw - 24px); max-width: none; padding: 20px; border: 1px solid var(--line);
        border-radius: 14px; background: var(--paper); box-shadow: var(--shadow); color: var(--ink);
      }
      dialog::backdrop { background: rgb(0 0 0 / 0.45); }
      .spread { justify-content: space-between; }
      fieldset.row { gap: 0 var(--gap); margin: 0; padding: 0; border: 0; }
      legend { padding: 0; }
      textarea {
        padding: 10px 12px; border: 1px solid var(--line); border-radius: var(--radius); background: var(--panel);
        font: var(--text-small) / 1.5 var(--font-code); word-break: break-all; resize: none;
      }
    `,
  ];

  static override properties = { form: { state: true }, controls: { state: true }, outcome: { state: true } };
  declare form: keyof typeof advice;
  declare controls: string[];
  declare outcome: string;
  picture?: HTMLCanvasElement;
  readonly #figure: Figure;
  #still?: string;

  constructor(figure: Figure) {
    super();
    this.#figure = figure;
    this.form = "link";
    this.controls = (figure.state.controls as string[]).filter((name) => name !== "none");
    this.outcome = "";
  }

  get #dialog() {
    return this.renderRoot.querySelector("dialog");
  }

  get #text(): string {
    const { localName, kind, offsetHeight: height, parameters } = this.#figure;
    const demo = localName.replace("patchprior-", "");
    if (this.controls.length === Object.keys(kind.allControls).length) delete parameters.controls;
    else parameters.controls = this.controls.join(",") || "none";
    if (!this.picture) return demoAddress(demo, parameters);
    if (!this.#figure.showsOwnPhoto) this.#still ??= shrink(this.picture);
    const snippet = this.form === "frame" ? frameSnippet : scriptSnippet;
    return snippet({ demo, description: kind.description, parameters, height, still: this.#still });
  }

  protected override firstUpdated(): void {
    this.#dialog?.showModal();
  }

  async #copy(): Promise<void> {
    this.renderRoot.querySelector("textarea")?.select();
    try {
      await navigator.clipboard.writeText(this.#text);
      this.outcome = "Copied.";
    } catch {
      // Frames and pages without HTTPS may not write to the clipboard.
      this.outcome = "The text is selected: copy it with your keyboard or menu.";
    }
  }

  protected override render() {
    const close = () => this.#dialog?.close();
    const unavailable =
      "A blog cannot load figures from this offline file. Press Embed on the patchprior site instead.";
    // Keys pressed here are not meant for the figure's own shortcuts.
    const contain = (event: Event) => event.stopPropagation();
    return html`<dialog aria-labelledby="title" @close=${() => this.remove()} @keydown=${contain}>
      <div class="stack">
        <div class="row spread">
          <h2 id="title">${this.picture ? "Embed this figure" : "Link to this figure"}</h2>
          ${button({ label: "Close", icon: "close", iconOnly: true, kind: "quiet", onClick: close })}
        </div>
        ${this.picture && site.oneFile ? message({ text: unavailable }) : this.#renderForm()}
      </div>
    </dialog>`;
  }

  #renderForm() {
    const { picture } = this;
    const savePicture = () =>
      picture?.toBlob((blob) => blob && download(`${this.#figure.localName}.png`, blob));
    return html`
      ${picture ? this.#renderForms() : nothing}
      <p class="caption">${advice[this.form]}</p>
      ${picture && this.#figure.showsOwnPhoto ? message({ text: ownPhotoLeftOut }) : nothing}
      <fieldset class="row"><legend class="caption">Controls to show</legend>${this.#renderControls()}</fieldset>
      <textarea readonly aria-label=${picture ? "Snippet" : "Link"} rows=${picture ? 7 : 3} .value=${this.#text}></textarea>
      <div class="row">
        ${button({ label: "Copy", kind: "primary", onClick: () => this.#copy() })}
        ${picture && button({ label: "Download picture", icon: "download", onClick: savePicture })}
        <span class="caption" role="status">${this.outcome}</span>
      </div>
    `;
  }

  #renderForms() {
    return segmented<typeof this.form>({
      label: "Embed as",
      hideLabel: true,
      value: this.form,
      options: [
        ["frame", "Iframe"],
        ["script", "Script and element"],
      ],
      onChange: (form) => {
        this.form = form;
        this.outcome = "";
      },
    });
  }

  #renderControls() {
    return Object.entries(this.#figure.kind.allControls).map(([name, label]) =>
      toggle({
        label,
        checked: this.controls.includes(name),
        onChange: (checked) => {
          this.controls = checked
            ? [...this.controls, name]
            : this.controls.filter((other) => other !== name);
          this.outcome = "";
        },
      }),
    );
  }
}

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
