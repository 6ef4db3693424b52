/** What the teaching elements share: a seed, a photo and a spot on it. */
import { type CSSResultGroup, unsafeCSS } from "lit";
import { cleanSamples } from "../../samples/index.ts";
import type { State } from "../../ui/figure/fields.ts";
import { ViewFigure } from "../../ui/view/view-figure.ts";
import { type GreyPhoto, readGrey, type SampleName } from "./grey-photo.ts";
import { openingPhoto, type teachingFields } from "./host.ts";
import type { Spot } from "./square.ts";
import styles from "./teaching.css?inline";

/** A game, a chain or a training run: something that the reader builds up in one view, and that depends on the seed. */
export type Progress = { view: string; exists: boolean; usesPhoto: boolean };

/**
 * The views share one seed and one photo. If another view changes them while there is progress to lose, the old ones are
 * kept, and come back with the view that they belong to.
 */
export abstract class TeachingFigure<F extends typeof teachingFields> extends ViewFigure<F> {
  static override styles: CSSResultGroup = [ViewFigure.styles, unsafeCSS(styles)];

  #opened?: GreyPhoto;
  #usesOpened = false;
  #keptPhoto?: { own?: GreyPhoto; settings: Spot & { photo: SampleName } };

  protected get progress(): Progress | undefined {
    return undefined;
  }

  /** Called when the reader changes the seed or the photo in the view that holds the progress. */
  protected restartProgress(_cause: "seed" | "photo"): void {}

  get ownPhoto(): GreyPhoto | undefined {
    return this.#usesOpened ? this.#opened : undefined;
  }

  get hasOwnPhoto(): boolean {
    return this.#opened !== undefined;
  }

  override get showsOwnPhoto(): boolean {
    return this.ownPhoto !== undefined;
  }

  /** Uses a photo of the reader's own, in grey and reduced to the size of the samples. */
  openPhoto(file: Blob | Uint8Array): Promise<void> {
    return this.run(openingPhoto, async (signal) => {
      const photo = await readGrey(file, file instanceof File ? file.name : undefined, signal);
      this.#keepPhoto();
      this.#opened = photo;
      this.choosePhoto("own");
    });
  }

  choosePhoto(photo: SampleName | "own"): void {
    this.cancel(openingPhoto);
    this.#keepPhoto();
    if (this.progress?.usesPhoto && this.#showsProgress) this.restartProgress("photo");
    if (photo === "own") this.#usesOpened = true;
    else this.#change({ photo, ...cleanSamples[photo].focus });
  }

  pointAt({ x, y }: Spot): void {
    this.#change({ x: Number(x.toFixed(3)), y: Number(y.toFixed(3)) });
  }

  /** Moves on to the next seed. */
  resample(): void {
    const { seed, kept } = this.state;
    if (this.#showsProgress) this.restartProgress("seed");
    else if (this.progress?.exists && kept === "none") this.#change({ kept: seed });
    this.#change({ seed: (seed + 1) % 2 ** 32 });
  }

  get #showsProgress(): boolean {
    return this.viewName === this.progress?.view;
  }

  #keepPhoto(): void {
    if (this.#showsProgress || !this.progress?.exists || !this.progress.usesPhoto) return;
    const { photo, x, y } = this.state;
    this.#keptPhoto ??= { own: this.ownPhoto, settings: { photo, x, y } };
  }

  /** Brings back the seed and the photo that were kept, once their view is on show again. */
  protected resumeProgress(): void {
    if (!this.#showsProgress) return;
    const { kept } = this.state;
    if (kept !== "none") this.#change({ seed: kept, kept: "none" });
    if (!this.#keptPhoto) return;
    const { own, settings } = this.#keptPhoto;
    this.#keptPhoto = undefined;
    this.#change(settings);
    this.#opened = own ?? this.#opened;
    this.#usesOpened = own !== undefined;
  }

  protected override beforeDrawing(changed: ReadonlySet<string>): void {
    this.resumeProgress();
    super.beforeDrawing(changed);
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    if (name === "photo") {
      this.#usesOpened = false;
      this.requestUpdate();
    }
    super.attributeChangedCallback(name, old, text);
  }

  #change(changes: Partial<State<typeof teachingFields>>): void {
    this.set(changes as Partial<State<F>>);
  }
}
