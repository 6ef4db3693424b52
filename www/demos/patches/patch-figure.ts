/** What the two figures about patch priors share: a patch size, a noise level, and long work on many patches. */
import { nothing } from "lit";
import type { Sweep } from "#wasm/engine";
import { hasModel } from "../../engine/assets.ts";
import type { Remote } from "../../engine/workers/engines.ts";
import { message, segmented, slider } from "../../ui/controls.ts";
import { choice, integer, type State } from "../../ui/figure/fields.ts";
import { TeachingFigure, teachingControls, teachingFields } from "../shared/teaching-figure.ts";

export const patchFields = { ...teachingFields, side: choice([8, 16], 8), sigma: integer(0, 75, 25) };

export const patchControls = { ...teachingControls, side: "Patch size", sigma: "Noise level" };

export abstract class PatchFigure<F extends typeof patchFields> extends TeachingFigure<F> {
  get #patchState() {
    return this.state as State<typeof patchFields>;
  }

  #change(changes: Partial<State<typeof patchFields>>): void {
    this.set(changes as Partial<State<F>>);
  }

  /** The side of the models to run, which falls back to 8 in the offline edition. */
  get side(): number {
    return hasModel(`gmm-${this.#patchState.side}`) ? this.#patchState.side : 8;
  }

  /** Takes a sweep to its end and frees it, with the picture so far after each step. It pauses off screen. */
  async *stepsOf(sweep: Remote<Sweep>, signal: AbortSignal) {
    try {
      for (let fraction = 0; fraction < 1; ) {
        fraction = await sweep.step();
        yield { fraction, values: await sweep.result() };
        if (fraction < 1) await this.seen();
        signal.throwIfAborted();
      }
    } finally {
      await sweep.free();
    }
  }

  renderSide() {
    const options = [8, 16].map((side) => [side as 8 | 16, `${side}×${side}`] as const);
    const onChange = (side: 8 | 16) => this.#change({ side });
    return this.shows("side")
      ? segmented({ label: "Patch", value: this.#patchState.side, options, onChange })
      : nothing;
  }

  /** Says so if the chosen size cannot run here. */
  renderMissingSide() {
    const text = "This offline edition leaves out the 16×16 models, so this shows 8×8. The website has both.";
    return this.side === this.#patchState.side ? nothing : message({ text });
  }

  renderSigma() {
    const onInput = (sigma: number) => this.#change({ sigma });
    return this.shows("sigma")
      ? slider({ label: "Noise σ", value: this.#patchState.sigma, min: 0, max: 75, onInput })
      : nothing;
  }
}
