/**
 * The denoiser's photos, and the order of work on them.
 *
 * Every action records a wish and calls `#advance`, which downloads what is ready and starts the most urgent job.
 * A result counts only while its recipe is the current one, so nothing stale or partial can be saved. At most two
 * photos are decoded at a time: the selected one, and one in the background.
 */
import type { Options } from "../../engine/denoise/options.ts";
import { download as fetchBytes } from "../../engine/download.ts";
import { openPhoto, type Photo, type SaveOptions, warmUp } from "../../engine/photo/session.ts";
import { download } from "../../ui/download.ts";
import { type Entry, isOwn } from "./entry.ts";
import { resultName, zip } from "./files.ts";
import { Job } from "./job.ts";

export type Settings = Pick<Options, "quality" | "strength" | "colourStrength" | "grain">;

/** How long a slider must rest, in milliseconds, before its value is worth a run. */
const restingTime = 120;
const thumbnailSide = 88;

type Host = { changed(): void; finished(entry: Entry): void; failed(error: unknown): void };

export class Queue {
  entries: Entry[] = [];
  selected?: Entry;
  /** The selected entry, once decoded. */
  photo?: Photo;
  job?: Job;
  output: SaveOptions = {};
  stopped = false;
  zipWanted = false;
  readonly #host: Host;
  #settings: Settings = {};
  #restsAt = 0;
  #opening?: { controller: AbortController; photo: Promise<Photo> };
  /** Whether `photo` has been cleaned all over with the current settings. */
  #previewed = false;

  constructor(host: Host) {
    this.#host = host;
  }

  get #recipe(): string {
    return JSON.stringify([this.#settings, this.output.format, Boolean(this.output.removeLocation)]);
  }

  get isBatch(): boolean {
    return this.entries.length > 1;
  }

  get unsaved(): Entry[] {
    return this.entries.filter((entry) => isOwn(entry) && !entry.error && !this.isSaved(entry));
  }

  isSaved(entry: Entry): boolean {
    return entry.saved === this.#recipe;
  }

  isReady(entry: Entry): boolean {
    return entry.result?.recipe === this.#recipe;
  }

  isClean(entry: Entry): boolean {
    return this.isReady(entry) || (entry === this.selected && this.#previewed);
  }

  /** Shows the first of `entries`. Earlier photos stay only if they have not been saved. */
  add(entries: Entry[]): void {
    this.entries = [...this.unsaved, ...entries];
    this.select(entries[0]);
  }

  remove(entry: Entry): void {
    const index = this.entries.indexOf(entry);
    this.entries = this.entries.filter((other) => other !== entry);
    if (entry === this.selected) this.select(this.entries[index] ?? this.entries.at(-1));
    else this.#advance();
  }

  select(entry: Entry | undefined): void {
    this.close();
    this.selected = entry;
    this.resume();
  }

  setSettings(settings: Settings): void {
    this.#settings = settings;
    this.#restsAt = performance.now() + restingTime;
    this.#previewed = false;
    this.#abandonJob();
    this.resume();
  }

  setOutput(changes: SaveOptions): void {
    this.output = { ...this.output, ...changes };
    const { selected, photo } = this;
    if (selected && photo) this.#listLosses(selected, photo).catch((error) => this.lose(photo, error));
    this.#advance();
  }

  save(entry: Entry): void {
    entry.wanted = true;
    this.resume();
  }

  saveAll(): void {
    this.zipWanted = true;
    this.resume();
  }

  stop(): void {
    this.stopped = true;
    this.zipWanted = false;
    for (const entry of this.entries) entry.wanted = false;
    this.#advance();
  }

  resume(): void {
    this.stopped = false;
    this.#advance();
  }

  retry(entry: Entry): void {
    entry.error = undefined;
    this.select(entry);
  }

  /** Reports that `photo` stopped answering. One that was closed on purpose is no loss. */
  lose(photo: Photo, error: unknown): void {
    if (this.selected && photo === this.photo) this.#fail(this.selected, error);
  }

  /** Stops work and gives back the memory. `resume` opens the selected photo again. */
  close(): void {
    this.#abandonJob();
    this.#opening?.controller.abort();
    this.photo?.close();
    this.#opening = this.photo = undefined;
    this.#previewed = false;
  }

  #abandonJob(): void {
    this.job?.abort();
    this.job = undefined;
  }

  #advance(): void {
    this.#deliver();
    const entry = this.stopped ? undefined : this.#mostUrgent();
    if (entry !== this.job?.entry) {
      this.#abandonJob();
      if (entry) this.#start(new Job(entry));
    }
    this.#host.changed();
  }

  #mostUrgent(): Entry | undefined {
    const usable = this.entries.filter((entry) => !entry.error);
    const lacking = usable.filter((entry) => this.#needsFile(entry));
    const shown = usable.find(
      (entry) => entry === this.selected && (!this.#previewed || this.#needsFile(entry)),
    );
    return lacking.find((entry) => entry.wanted) ?? shown ?? lacking[0];
  }

  /** A lone photo is not encoded until Save is pressed, since its settings may yet change many times. */
  #needsFile(entry: Entry): boolean {
    return !this.isReady(entry) && (Boolean(entry.wanted) || this.isBatch || this.zipWanted);
  }

  #deliver(): void {
    const recipe = this.#recipe;
    const usable = this.entries.filter((entry) => !entry.error);
    for (const entry of usable) {
      if (!entry.wanted || entry.result?.recipe !== recipe) continue;
      download(entry.result.file.name, entry.result.file);
      entry.wanted = false;
      entry.saved = recipe;
    }
    if (!this.zipWanted || !usable.every((entry) => this.isReady(entry))) return;
    this.zipWanted = false;
    if (usable.length === 0) return;
    zip(usable.flatMap((entry) => entry.result?.file ?? [])).then((archive) => {
      download("denoised-photos.zip", archive);
      for (const entry of usable) entry.saved = recipe;
      this.#host.changed();
    }, this.#host.failed);
  }

  async #start(job: Job): Promise<void> {
    const { entry, signal } = job;
    this.job = job;
    let background: Photo | undefined;
    try {
      if (entry !== this.selected) background = await open(entry, signal);
      await this.#work(job, background ?? (await this.#openSelected(entry)));
    } catch (error) {
      if (!signal.aborted) this.#fail(entry, error);
    } finally {
      background?.close();
    }
    if (this.job !== job) return;
    this.job = undefined;
    this.#advance();
  }

  /** Opening outlives a job, so that a new setting does not decode the file again. */
  #openSelected(entry: Entry): Promise<Photo> {
    if (!this.#opening) {
      const controller = new AbortController();
      const photo = open(entry, controller.signal).then((photo) => {
        if (controller.signal.aborted) photo.close();
        else this.photo = photo;
        this.#host.changed();
        return photo;
      });
      this.#opening = { controller, photo };
    }
    return this.#opening.photo;
  }

  async #work(job: Job, photo: Photo): Promise<void> {
    const { entry, signal } = job;
    const enter = (phase: Job["phase"]) => {
      signal.throwIfAborted();
      job.phase = phase;
      this.#host.changed();
    };
    entry.info = photo.info;
    if (photo !== this.photo || !this.#previewed) {
      enter("measuring");
      await this.#listLosses(entry, photo);
      entry.noise = await photo.estimate();
      await new Promise((resume) => setTimeout(resume, this.#restsAt - performance.now()));
      enter("cleaning");
      const onProgress = (fraction: number) => {
        job.advance(fraction);
        this.#host.changed();
      };
      await photo.denoise({ ...this.#settings, signal, onProgress });
      signal.throwIfAborted();
      if (photo === this.photo) this.#previewed = true;
      this.#host.finished(entry);
    }
    if (!this.#needsFile(entry)) return;

    enter("writing");
    if (this.isBatch) entry.thumbnail ??= await thumbnail(photo);
    await this.#listLosses(entry, photo);
    const recipe = this.#recipe;
    const { bytes, extension, mimeType: type } = await photo.save(this.output);
    signal.throwIfAborted();
    entry.result = {
      recipe,
      file: new File([bytes as BlobPart], resultName(entry.name, extension), { type }),
    };
  }

  async #listLosses(entry: Entry, photo: Photo): Promise<void> {
    const { format = photo.info.outputFormat, removeLocation } = this.output;
    entry.losses = await photo.losses(format, removeLocation);
    this.#host.changed();
  }

  #fail(entry: Entry, error: unknown): void {
    entry.error = error instanceof Error ? error : new Error(String(error));
    entry.wanted = false;
    if (entry !== this.selected) return;
    // In a batch whose first file is unreadable, the next one is what the user wants to see.
    const next = this.entries.slice(this.entries.indexOf(entry)).find((other) => !other.error && !other.info);
    this.select(entry.info ? entry : (next ?? entry));
  }
}

async function open({ source }: Entry, signal: AbortSignal): Promise<Photo> {
  warmUp();
  return openPhoto(source instanceof File ? source : await fetchBytes(source.url), { signal });
}

/** The central square of the photo. */
function thumbnail(photo: Photo): Promise<ImageData> {
  const { displayWidth: width, displayHeight: height } = photo.info;
  const side = Math.min(width, height);
  const corner = { x: (width - side) / 2, y: (height - side) / 2 };
  return photo.render("before", {
    ...corner,
    scale: thumbnailSide / side,
    width: thumbnailSide,
    height: thumbnailSide,
  });
}
