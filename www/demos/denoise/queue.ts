/**
 * The denoiser's photos, and the order of work on them.
 *
 * Every action records what is wanted and calls `#advance`, which downloads what is ready and starts the most urgent job.
 * Two photos are decoded at a time: the selected one, and one in the background. A job can be dropped at any moment,
 * since the photo's draft keeps its finished tiles.
 */
import type { Photo, SaveOptions } from "../../engine/index.ts";
import type { Entry, Settings } from "./entry.ts";
import { Job } from "./job.ts";
import { Saving } from "./saving.ts";
import * as steps from "./steps.ts";

/** How long a slider must stay still, in milliseconds, before the photo is cleaned with its value. */
const restingTime = 120;

type Host = {
  changed(): void;
  selected(entry: Entry): void;
  finished(entry: Entry): void;
  failed(error: unknown): void;
};

export class Queue {
  entries: Entry[] = [];
  selected?: Entry;
  /** The selected entry, once decoded. */
  photo?: Photo;
  job?: Job;
  /** Reads a waiting photo's details and thumbnail, beside the job. */
  inspection?: Job;
  stopped = false;
  readonly saving: Saving;
  readonly #host: Host;
  /** The time before which no cleaning starts, since a slider may still be moving. */
  #cleanFrom = 0;
  #opening?: { controller: AbortController; photo: Promise<Photo> };
  /** Whether `photo` has been cleaned all over with its current settings. */
  #previewed = false;
  #isBrushInUse = false;

  constructor(host: Host) {
    this.#host = host;
    this.saving = new Saving({ ...host, entries: () => this.entries });
  }

  get isBatch(): boolean {
    return this.entries.length > 1;
  }

  /** The user's photos, and samples with strokes, that have been or could yet be cleaned and are not saved. */
  get unsaved(): Entry[] {
    return this.entries.filter(
      (entry) =>
        (entry.isOwn || entry.isRepaired) &&
        (!entry.error || entry.canRetry || entry.result) &&
        !this.saving.isSaved(entry),
    );
  }

  isClean(entry: Entry): boolean {
    return entry.fraction === 1 || this.saving.isReady(entry);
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
    if (entry) this.#host.selected(entry);
    this.resume();
  }

  adjust(entries: Entry[], changes: (entry: Entry) => Partial<Settings>): void {
    const strokes = this.selected?.settings.repairs;
    const changed = entries.filter((entry) => entry.adjust(changes(entry)));
    if (changed.length === 0) return;
    // A finished stroke is final, unlike the value of a slider.
    if (strokes === this.selected?.settings.repairs) this.#cleanFrom = performance.now() + restingTime;
    if (changed.some((entry) => entry === this.selected)) this.#previewed = false;
    if (changed.some((entry) => entry === this.job?.entry)) this.#abandonJob();
    this.resume();
  }

  setBrushInUse(isInUse: boolean): void {
    this.#isBrushInUse = isInUse;
    this.#advance();
  }

  setOutput(changes: SaveOptions): void {
    this.saving.choose(changes);
    const { selected, photo } = this;
    if (selected && photo) {
      steps
        .listLosses(selected, photo, this.saving.output)
        .then(this.#host.changed, (error) => this.lose(photo, error));
    }
    this.#advance();
  }

  save(entry: Entry): void {
    this.saving.ask(entry);
    this.resume();
  }

  saveAll(): void {
    this.saving.askForZip();
    this.resume();
  }

  stop(): void {
    this.stopped = true;
    this.saving.cancel();
    this.#advance();
  }

  resume(): void {
    this.stopped = false;
    this.#advance();
  }

  /** What stops one photo, such as a lost network, has usually stopped the others too. */
  retryAll(): void {
    for (const entry of this.entries) if (entry.canRetry) entry.error = undefined;
    this.resume();
  }

  /** Reports that `photo` stopped answering. That is ignored if it was closed on purpose. */
  lose(photo: Photo, error: unknown): void {
    if (this.selected && photo === this.photo) this.#fail(this.selected, error);
  }

  /** Stops work and ends the photos' workers. `resume` opens the selected photo again. */
  close(): void {
    this.stopped = true;
    this.#abandonJob();
    this.inspection?.abort();
    this.#opening?.controller.abort();
    this.photo?.close();
    this.#opening = this.photo = this.inspection = undefined;
    this.#previewed = false;
  }

  #abandonJob(): void {
    this.job?.abort();
    this.job = undefined;
  }

  /** Downloads what is ready, and starts or stops work to suit what is now wanted. */
  #advance(): void {
    this.saving.deliver();
    const intact = this.entries.filter((entry) => !entry.error);
    // With nothing left to do, there is nothing to resume.
    this.stopped &&= intact.some((entry) => this.#needsPreview(entry) || this.#needsFile(entry));
    const usable = this.stopped ? [] : intact;
    if (this.selected && usable.includes(this.selected)) this.#openSelected(this.selected);
    const unknown = usable.find((entry) => !entry.info && entry !== this.selected && !entry.wanted);
    if (unknown !== this.inspection?.entry) {
      this.inspection?.abort();
      this.inspection = unknown && new Job(unknown);
      if (this.inspection) this.#inspect(this.inspection);
    }
    const urgent = this.#mostUrgent(usable);
    if (urgent !== this.job?.entry) {
      this.#abandonJob();
      if (urgent) this.#start(new Job(urgent));
    }
    this.#host.changed();
  }

  /** First a photo that is waiting to be saved, then the one on show, then the rest once all have been inspected. */
  #mostUrgent(usable: Entry[]): Entry | undefined {
    const unwritten = usable.filter((entry) => this.#needsFile(entry));
    const shown = usable.find(
      (entry) => this.#needsPreview(entry) || (entry === this.selected && this.#needsFile(entry)),
    );
    return unwritten.find((entry) => entry.wanted) ?? shown ?? (this.inspection ? undefined : unwritten[0]);
  }

  #needsPreview(entry: Entry): boolean {
    return entry === this.selected && !this.#previewed;
  }

  /**
   * A lone photo is not encoded until Save is pressed, since its settings may yet change many times. Nor is one that
   * is being repaired, since the next stroke would have to wait for the encoder.
   */
  #needsFile(entry: Entry): boolean {
    const isBeingRepaired = this.#isBrushInUse && entry === this.selected && entry.isRepaired;
    const forZip = entry.isOwn && (this.saving.zipWanted || (this.isBatch && !isBeingRepaired));
    return !this.saving.isReady(entry) && (entry.wanted || forZip);
  }

  async #inspect({ entry, signal }: Job): Promise<void> {
    try {
      await steps.inspect(entry, signal);
    } catch (error) {
      if (!signal.aborted) this.#fail(entry, error);
    }
    if (!signal.aborted) this.#advance();
  }

  async #start(job: Job): Promise<void> {
    const { entry, signal } = job;
    this.job = job;
    let background: Photo | undefined;
    try {
      if (entry !== this.selected) background = await steps.open(entry, this.isBatch, signal);
      await this.#work(job, background ?? (await this.#openSelected(entry)));
    } catch (error) {
      if (!signal.aborted) this.#fail(entry, error, job.phase);
    } finally {
      background?.close();
    }
    if (this.job !== job) return;
    this.job = undefined;
    this.#advance();
  }

  /** Opening outlives a job, so that a new setting does not decode the file again. */
  #openSelected(entry: Entry): Promise<Photo> {
    if (this.#opening) return this.#opening.photo;
    const controller = new AbortController();
    const photo = steps.open(entry, this.isBatch, controller.signal);
    this.#opening = { controller, photo };
    photo.then(
      (opened) => {
        if (controller.signal.aborted) opened.close();
        else this.photo = opened;
        this.#host.changed();
      },
      (error) => controller.signal.aborted || this.#fail(entry, error),
    );
    return photo;
  }

  async #work(job: Job, photo: Photo): Promise<void> {
    if (photo !== this.photo || !this.#previewed) await this.#clean(job, photo);
    // The choices for saving may change while the file is being written.
    while (this.#needsFile(job.entry)) {
      this.#enter(job, "writing");
      await steps.write(job.entry, photo, this.saving.output);
    }
  }

  async #clean(job: Job, photo: Photo): Promise<void> {
    const { entry, signal } = job;
    // A photo that was finished earlier usually comes back from its draft, and is not announced a second time.
    const isNew = entry.fraction < 1;
    if (isNew) this.#enter(job, entry.noise ? "cleaning" : "measuring");
    await steps.listLosses(entry, photo, this.saving.output);
    if (this.isBatch) await steps.drawThumbnail(entry, photo);
    await new Promise((resume) => setTimeout(resume, this.#cleanFrom - performance.now()));
    signal.throwIfAborted();
    const noise = await steps.findNoise(entry, photo, signal);
    if (isNew) this.#enter(job, "cleaning");
    const onProgress = (fraction: number) => {
      if (signal.aborted) return;
      job.advance(fraction);
      steps.trimDrafts([entry, this.selected, ...this.entries]);
      this.#enter(job, "cleaning");
    };
    const { quality, strength, colour: colourStrength, grain, sharpen, impulses, repairs } = entry.settings;
    const settings = { quality, strength, colourStrength, grain, sharpen, impulses, repairs };
    await Promise.all([
      steps.findGuesses(entry, photo),
      photo.denoise({ ...settings, ...entry.noiseOptions(noise), signal, onProgress }),
    ]);
    signal.throwIfAborted();
    if (photo === this.photo) this.#previewed = true;
    if (isNew) this.#host.finished(entry);
  }

  #enter(job: Job, phase: Job["phase"]): void {
    job.signal.throwIfAborted();
    job.phase = phase;
    this.#host.changed();
  }

  #fail(entry: Entry, cause: unknown, phase?: Job["phase"]): void {
    const error = cause instanceof Error ? cause : new Error(String(cause));
    // When a model cannot be downloaded, the other photos of this quality fail too, since each would wait for it in vain.
    // A decoder that cannot be downloaded fails only this photo, since the others may be in other formats.
    const needsModels = phase === "measuring" || phase === "cleaning";
    const lacksModel = entry.isOwn && needsModels && "code" in error && error.code === "download";
    const isAlike = (other: Entry) =>
      !other.error && !this.isClean(other) && other.settings.quality === entry.settings.quality;
    const others = lacksModel ? this.entries.filter(isAlike) : [];
    if (lacksModel) this.saving.cancel();
    for (const failed of [entry, ...others]) {
      failed.error = error;
      this.saving.giveUp(failed);
    }
    if (entry !== this.selected) {
      if (others.some((other) => other === this.selected)) this.select(this.selected);
      else this.#advance();
      return;
    }
    // In a batch whose first file is unreadable, the next one is what the user wants to see.
    const next = this.entries.slice(this.entries.indexOf(entry)).find((other) => !other.error);
    this.select(entry.info || lacksModel ? entry : (next ?? entry));
  }
}
