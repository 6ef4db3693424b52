/** <patchprior-restore>: erase or blur a photo, and watch a prior bring it back. */
import { unsafeCSS } from "lit";
import { epll } from "../../ui/citations.ts";
import { createViews } from "../../ui/view/view.ts";
import { teachingControls } from "../shared/host.ts";
import { TeachingFigure } from "../shared/teaching-figure.ts";
import { fields, type RestoreHost } from "./fields.ts";
import styles from "./restore.css?inline";
import { longestInLink } from "./strokes.ts";
import { BlurView } from "./views/blur.ts";
import { EraseView } from "./views/erase.ts";
import { GuessesView } from "./views/guesses.ts";

const views = { erase: EraseView, blur: BlurView, guesses: GuessesView };
const drawings = ["strokes", "shake", "hole"] as const;

class RestoreFigure extends TeachingFigure<typeof fields> {
  static override fields = fields;
  static override views = views;
  static override controls = { ...teachingControls, prior: "Choice of prior", damage: "Kind of damage" };
  static override description = "A damaged photo, brought back by what a model knows of pictures";
  static override citations = [epll];
  static override styles = [TeachingFigure.styles, unsafeCSS(styles)];

  protected readonly views = createViews(views, this as RestoreHost);

  /** The drawings that a link must leave out for lack of room, which are the longest. */
  get #tooLong(): string[] {
    const { state } = this;
    const names = [...drawings].sort((one, other) => state[one].length - state[other].length);
    let length = 0;
    return names.filter((name) => {
      length += state[name] === fields[name].initial ? 0 : state[name].length;
      return length > longestInLink;
    });
  }

  override get parameters(): Record<string, string> {
    const tooLong = this.#tooLong;
    return Object.fromEntries(Object.entries(super.parameters).filter(([name]) => !tooLong.includes(name)));
  }

  override get leftOut(): string | undefined {
    const drawing = "Your drawing is too long for a link: others will see our strokes instead.";
    const sentences = [super.leftOut, this.#tooLong.length > 0 && drawing];
    return sentences.filter(Boolean).join(" ") || undefined;
  }
}

customElements.define("patchprior-restore", RestoreFigure);
