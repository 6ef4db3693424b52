/**
 * The choices that shape saved files, and the downloads that have been asked for.
 * A finished file counts only while its recipe (see `Entry.recipe`) is the current one, so nothing stale can be saved.
 */
import type { SaveOptions } from "../../engine/index.ts";
import { download } from "../../ui/download.ts";
import type { Entry } from "./entry.ts";
import { zip } from "./files.ts";

/** A second press within this many milliseconds is the other half of a double click or tap. */
const doublePressTime = 600;

type Host = { entries(): Entry[]; changed(): void; failed(error: unknown): void };

const hasLocation = (entry: Entry) => Boolean(entry.info?.hasLocation);

export class Saving {
  output: SaveOptions = {};
  zipWanted = false;
  /** The downloads that were asked for before the user could have chosen about their locations. */
  readonly #uninformed = new Set<Entry | "zip">();
  #lastPress?: { subject: Entry | "zip"; recipes: string; time: number };
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  /** Whether "Remove location" is on show. Once ticked it stays, since it applies to every photo. */
  get offersLocationChoice(): boolean {
    return Boolean(this.output.removeLocation) || this.#host.entries().some(hasLocation);
  }

  /** The download that is held back, since a location turned up only after it was asked for. */
  get heldBack(): Entry | "zip" | undefined {
    return [...this.#uninformed].find((subject) => this.#isHeldBack(subject));
  }

  #isHeldBack(subject: Entry | "zip"): boolean {
    if (!this.#uninformed.has(subject)) return false;
    const entries = this.#host.entries();
    if (subject === "zip") return this.zipWanted && entries.some(hasLocation);
    return subject.wanted && entries.includes(subject) && hasLocation(subject);
  }

  /** What a zip would hold: the user's own photos, less those that failed before they were finished. */
  get members(): Entry[] {
    return this.#host.entries().filter((entry) => entry.isOwn && (!entry.error || this.isReady(entry)));
  }

  isReady(entry: Entry): boolean {
    return entry.result?.recipe === entry.recipe(this.output);
  }

  isSaved(entry: Entry): boolean {
    return entry.saved === entry.recipe(this.output);
  }

  choose(changes: SaveOptions): void {
    this.output = { ...this.output, ...changes };
    if ("removeLocation" in changes) this.#uninformed.clear();
  }

  ask(entry: Entry): void {
    if (this.#isRepeat(entry, [entry])) return;
    if (!entry.info && !this.output.removeLocation) this.#uninformed.add(entry);
    entry.wanted = true;
  }

  askForZip(): void {
    if (this.#isRepeat("zip", this.members)) return;
    if (!this.offersLocationChoice) this.#uninformed.add("zip");
    this.zipWanted = true;
  }

  cancel(): void {
    this.zipWanted = false;
    this.#lastPress = undefined;
    this.#uninformed.clear();
    for (const entry of this.#host.entries()) entry.wanted = false;
  }

  /** Drops the download of a photo that failed. The next press then counts, however soon it comes. */
  giveUp(entry: Entry): void {
    entry.wanted = false;
    this.#lastPress = undefined;
  }

  /** Records a press of Save or of the zip's button, and returns whether it only repeats the last. */
  #isRepeat(subject: Entry | "zip", entries: Entry[]): boolean {
    const last = this.#lastPress;
    const recipes = entries.map((entry) => entry.recipe(this.output)).join();
    const time = performance.now();
    this.#lastPress = { subject, recipes, time };
    return last?.subject === subject && last.recipes === recipes && time - last.time < doublePressTime;
  }

  /** Hands over whatever is both wanted and ready. */
  deliver(): void {
    for (const entry of this.#host.entries()) {
      if (!entry.wanted || !entry.result || !this.isReady(entry) || this.#isHeldBack(entry)) continue;
      download(entry.result.file.name, entry.result.file);
      entry.wanted = false;
      this.#uninformed.delete(entry);
      entry.saved = entry.result.recipe;
    }
    const { members } = this;
    if (!this.zipWanted || this.#isHeldBack("zip") || !members.every((entry) => this.isReady(entry))) return;
    this.zipWanted = false;
    this.#uninformed.delete("zip");
    const results = members.flatMap((entry) => (entry.result ? { entry, ...entry.result } : []));
    if (results.length === 0) return;
    zip(results.map(({ file }) => file)).then((archive) => {
      download("denoised-photos.zip", archive);
      for (const { entry, recipe } of results) entry.saved = recipe;
      this.#host.changed();
    }, this.#host.failed);
  }
}
