/** Step, back, play and reset, for any view that can be sent to a step. It works on the `steps` and `playing` fields. */
import { html, nothing } from "lit";
import { button } from "../controls.ts";
import type { Host } from "./host.ts";

type Timeline = {
  /** The last step. */
  last: number;
  /** Whether the step in the state has been drawn. Playing waits for it, so a slow device plays slower instead of lagging. */
  isDrawn(): boolean;
  /** Playing advances `rate` times a second, each time by `stride` steps, or else as far as the Step button does. */
  pace(): { rate: number; stride?: number };
  /** The step that Step or Back leads to, if they do not move one at a time. */
  neighbour?(steps: number, direction: 1 | -1): number;
  /** The step that Back stops at. Left out, there is no Back. */
  earliest?(): number;
  /** Lets Back undo something other than a step first. It returns whether it did. */
  undo?(): boolean;
};

/** The part of an element that playback uses. A view whose fields have other names can supply its own. */
type Clock = Pick<
  Host<{ steps: number; playing: boolean }>,
  "state" | "set" | "reducedMotion" | "run" | "running" | "cancel" | "nextFrame"
>;

/** The clock of a timeline that an element keeps in the fields named `steps` and `playing`. */
export function clockOf(host: Host, fields: { steps: string; playing: string }): Clock {
  return {
    get state() {
      const state = host.state as Record<string, unknown>;
      return { steps: state[fields.steps] as number, playing: state[fields.playing] as boolean };
    },
    get reducedMotion() {
      return host.reducedMotion;
    },
    set(changes) {
      const renamed = Object.entries(changes).map(([name, value]) => [
        fields[name as keyof typeof fields],
        value,
      ]);
      host.set(Object.fromEntries(renamed));
    },
    run: (key, work) => host.run(key, work),
    running: (key) => host.running(key),
    cancel: (key) => host.cancel(key),
    nextFrame: () => host.nextFrame(),
  };
}

/** Frames do not fall exactly on time, so one that is due within this many milliseconds counts. */
const frameTolerance = 4;

export class Playback {
  readonly #host: Clock;
  readonly #timeline: Timeline;
  /** Until `play` is called, reduced motion overrules the `playing` attribute. */
  #asked = false;

  constructor(host: Clock, timeline: Timeline) {
    this.#host = host;
    this.#timeline = timeline;
  }

  /** Takes steps until paused, starting afresh if there are none left. */
  play(): void {
    this.#asked = true;
    this.#host.set({ playing: true, steps: this.#host.state.steps % this.#timeline.last });
  }

  pause(): void {
    this.#host.set({ playing: false });
  }

  toggle(): void {
    if (this.#host.state.playing) this.pause();
    else this.play();
  }

  /** Moves on as the Step button does, or to the next multiple of `stride`, without pausing. */
  advance(stride?: number): void {
    const { steps } = this.#host.state;
    const next = stride ? steps + stride - (steps % stride) : this.#neighbour(1);
    this.#host.set({ steps: Math.min(this.#timeline.last, next) });
  }

  step(stride?: number): void {
    this.pause();
    this.advance(stride);
  }

  back(): void {
    this.pause();
    if (this.#timeline.undo?.()) return;
    const earliest = this.#timeline.earliest?.() ?? this.#host.state.steps;
    this.#host.set({ steps: Math.max(earliest, this.#neighbour(-1)) });
  }

  #neighbour(direction: 1 | -1): number {
    const { steps } = this.#host.state;
    return this.#timeline.neighbour?.(steps, direction) ?? steps + direction;
  }

  restart(): void {
    this.#host.set({ playing: false, steps: 0 });
  }

  onKey(key: string): boolean {
    const shortcuts: Record<string, (() => void) | undefined> = {
      ArrowRight: () => this.step(),
      ArrowLeft: () => this.back(),
      p: () => this.toggle(),
      r: () => this.restart(),
    };
    shortcuts[key]?.();
    return shortcuts[key] !== undefined;
  }

  /** `lead` is the button that a newcomer should press first. */
  buttons(lead: "step" | "play") {
    const { playing, steps } = this.#host.state;
    const kind = (name: typeof lead) => (name === lead ? "primary" : undefined);
    const disabled = steps === this.#timeline.last;
    return html`<div class="playback">
      ${this.#timeline.earliest ? button({ label: "Back", icon: "back", iconOnly: true, onClick: () => this.back() }) : nothing}
      ${button({ label: "Step", icon: "step", kind: kind("step"), disabled, onClick: () => this.step() })}
      ${button({ label: playing ? "Pause" : "Play", icon: playing ? "pause" : "play", kind: kind("play"), onClick: () => this.toggle() })}
      ${button({ label: "Reset", icon: "reset", iconOnly: true, onClick: () => this.restart() })}
    </div>`;
  }

  /** Starts or stops the clock, as the state says. */
  update(): void {
    const host = this.#host;
    if (host.state.playing && host.reducedMotion && !this.#asked) this.pause();
    if (host.state.playing === host.running(this)) return;
    if (host.state.playing) host.run(this, (signal) => this.#run(signal));
    else this.halt();
  }

  /** Stops the clock and leaves the state alone, as when the view goes out of sight. */
  halt(): void {
    this.#host.cancel(this);
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { last, isDrawn, pace } = this.#timeline;
    let movedAt = Number.NEGATIVE_INFINITY;
    for (;;) {
      const now = await this.#host.nextFrame();
      if (signal.aborted) return;
      const { rate, stride } = pace();
      if (now - movedAt < 1000 / rate - frameTolerance || !isDrawn()) continue;
      if (this.#host.state.steps >= last) return this.pause();
      this.advance(stride);
      movedAt = now;
    }
  }
}
