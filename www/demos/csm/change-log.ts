/** Writes each change of the sampler's settings into the `changes` attribute, so that a link replays it and Back undoes it. */
import type { CsmHost, CsmState } from "./fields.ts";
import { type Change, differences, readChanges, writeChanges } from "./settings.ts";

/** For this many milliseconds after a change the chain waits, so that a whole drag is recorded as one. */
const gestureGap = 300;

/** The chain's own seed, which is in `kept` while another view has changed `seed`. */
const seedOf = ({ seed, kept }: CsmState) => (kept === "none" ? seed : kept);

export class ChangeLog {
  readonly #host: CsmHost;
  #last?: { state: CsmState; ownPhoto: unknown };
  #changedAt = Number.NEGATIVE_INFINITY;

  constructor(host: CsmHost) {
    this.#host = host;
  }

  get isChanging(): boolean {
    return performance.now() - this.#changedAt < gestureGap;
  }

  /** Makes the next `follow` accept the state as it is, without recording how it differs from the present one. */
  forget(): void {
    this.#last = undefined;
  }

  /** Records whatever has changed since the last call. */
  follow(): void {
    const host = this.#host;
    const { state } = host;
    // A photo that is chosen in another view does not count: the sampler gets its own back when it returns.
    const ownPhoto = this.#last && state.view !== "sampler" ? this.#last.ownPhoto : host.ownPhoto;
    const changes = writeChanges(this.#changes());
    // The reader's own photo cannot be recorded, so a change to it or from it restarts the chain.
    const swapped = this.#last && this.#last.ownPhoto !== ownPhoto && state.stimulus === "photo";
    if (swapped) host.set({ steps: 0, changes: "" });
    else if (changes !== state.changes) host.set({ changes });
    this.#last = { state: host.state, ownPhoto };
  }

  /** The step of the latest change, or 0. */
  get latest(): number {
    return this.#recorded().at(-1)?.step ?? 0;
  }

  /** Returns to the settings before the latest change, unless a step has followed it. Says whether it did. */
  undo(): boolean {
    // A change that was made since the last drawing is not on record yet.
    this.follow();
    const changes = this.#recorded();
    const latest = changes.pop();
    if (latest?.step !== this.#host.state.steps) return false;
    this.#host.set({ ...latest.before, changes: writeChanges(changes) });
    return true;
  }

  #recorded(): Change[] {
    return readChanges(this.#host.state.changes) ?? [];
  }

  /** The record, brought up to date with the present state. It is empty if the chain has started again. */
  #changes(): Change[] {
    const now = this.#host.state;
    const last = this.#last?.state;
    const changes = this.#recorded();
    if (now.steps < this.latest) return [];
    // The record was set from outside, as by a link.
    if (!last || last.changes !== now.changes) return changes;
    if (seedOf(last) !== seedOf(now) || last.method !== now.method || last.start !== now.start) return [];
    if (Object.keys(differences(last, now)).length === 0) return changes;
    this.#changedAt = performance.now();
    if (last.steps === 0 || now.steps < last.steps) return [];
    // Changes with no step between them merge into one, which vanishes if they cancel out.
    const replaced = this.latest === last.steps ? changes.pop() : undefined;
    const before = differences({ ...last, ...replaced?.before }, now);
    return Object.keys(before).length > 0 ? [...changes, { step: last.steps, before }] : changes;
  }
}
