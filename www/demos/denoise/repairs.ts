/** The Repair brush's controls, and each photo's history of strokes. The strokes themselves are a setting. */
import { html } from "lit";
import type { Stroke } from "../../engine/index.ts";
import { button, slider } from "../../ui/controls.ts";
import type { Queue } from "./queue.ts";
import type { BrushState } from "./viewer/brush.ts";

export class Repairs {
  readonly #queue: Queue;
  readonly #changed: () => void;
  /** In the photo's pixels. */
  #width = 10;
  #showsStrokes = false;
  #newest?: Stroke;

  constructor(queue: Queue, changed: () => void) {
    this.#queue = queue;
    this.#changed = changed;
  }

  get #strokes(): Stroke[] {
    return this.#queue.selected?.settings.repairs ?? [];
  }

  get brush(): BrushState {
    const mark = (stroke: Stroke) => ({
      stroke,
      isGuess: Boolean(this.#queue.selected?.guesses.has(stroke)),
    });
    return {
      width: this.#width,
      marked: this.#showsStrokes ? this.#strokes.map(mark) : [],
      awaited: this.#strokes.find((stroke) => stroke === this.#newest),
      onPaint: (stroke) => {
        this.#newest = stroke;
        this.#edit([...this.#strokes, stroke]);
      },
      onDelete: (stroke) => this.#edit(this.#strokes.filter((other) => other !== stroke)),
    };
  }

  #edit(repairs: Stroke[]): void {
    const entry = this.#queue.selected;
    if (!entry) return;
    entry.history = { undo: [...entry.history.undo, this.#strokes], redo: [] };
    this.#queue.adjust([entry], () => ({ repairs }));
  }

  #undoOrRedo(direction: "undo" | "redo"): void {
    const entry = this.#queue.selected;
    const repairs = entry?.history[direction].pop();
    if (!entry || !repairs) return;
    entry.history[direction === "undo" ? "redo" : "undo"].push(this.#strokes);
    this.#queue.adjust([entry], () => ({ repairs }));
  }

  onKey(event: KeyboardEvent): void {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    this.#undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  render() {
    const historyButton = (direction: "undo" | "redo", label: string) =>
      button({
        label,
        icon: direction,
        iconOnly: true,
        disabled: !this.#queue.selected?.history[direction].length,
        onClick: () => this.#undoOrRedo(direction),
      });
    const onInput = (width: number) => {
      this.#width = width;
      this.#changed();
    };
    const onClick = () => {
      this.#showsStrokes = !this.#showsStrokes;
      this.#changed();
    };
    return html`<div class="repairs" role="group" aria-label="Repair brush">
      ${slider({ label: "Width", value: this.#width, min: 2, max: 80, format: (width) => `${width} px`, onInput })}
      <div class="row">
        ${historyButton("undo", "Undo")}${historyButton("redo", "Redo")}
        ${button({ label: "Show strokes", pressed: this.#showsStrokes, onClick })}
      </div>
      <p class="caption">
        Paint over a scratch or speck.
        <span class="by-mouse">To pan, hold Space and drag.</span><span class="by-touch">Two fingers pan.</span>
      </p>
    </div>`;
  }
}
