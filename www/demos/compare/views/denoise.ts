/** One noisy crop, denoised by each of the chosen priors in turn. */
import { html } from "lit";
import { addNoise, type Image, loadPrior, type PriorKind, psnr } from "../../../engine/index.ts";
import { photoImage } from "../../../ui/canvas.ts";
import { button, progress } from "../../../ui/controls.ts";
import { saveCsv } from "../../../ui/csv.ts";
import type { Export } from "../../../ui/export/menu.ts";
import { finding, picture } from "../../../ui/panels.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import {
  missingSideNotice,
  photoChoice,
  resampleButton,
  sideChoice,
  sideOf,
  sigmaSlider,
} from "../../shared/controls.ts";
import { fillIn } from "../../shared/grey-photo.ts";
import { photoTask, pick } from "../../shared/host.ts";
import { imageOf, spotPicker } from "../../shared/panels/spot-picker.ts";
import { cut, type Spot, type Square, squareAt } from "../../shared/square.ts";
import { comparisonAt } from "../evaluation.ts";
import type { CompareHost } from "../fields.ts";
import { cropFinding } from "../findings.ts";
import { cropsPanel } from "../panels/crops.ts";
import { glossed, nameOf } from "../panels/descriptions.ts";
import { modelChoice } from "./model-toggles.ts";

const labels = { photo: "The photo", crops: "The denoised crops" };

const cropSide = 96;

/** The crop as one model has denoised it so far. `psnr` is known once `fraction` has reached 1. */
type Version = { image: ImageData; fraction: number; psnr?: number };

/** One crop with one draw of noise, and what each prior has made of it so far. */
type Trial = {
  clean: Image;
  noisy: Image;
  side: number;
  sigma: number;
  original: ImageData;
  start: Version;
  results: Map<PriorKind, Version>;
};

export class DenoiseView extends View<CompareHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    Noise is added to part of a photo, and each model cleans it with nothing but what it believes about small patches. A
    single Gaussian must leave noise in the flat parts or blur the edges; a mixture treats each patch in its own way. Look at a
    smooth area and at a sharp edge. The score is in decibels (dB): higher is closer to the original.`;

  readonly #photo = photoTask(this);

  readonly #trial = this.task(
    () => {
      const { left, top, side: size } = this.#square ?? {};
      return {
        photo: this.#photo.value,
        left,
        top,
        size,
        side: sideOf(this.host),
        ...pick(this.host, "sigma", "seed"),
      };
    },
    async ({ photo, left, top, size, side, sigma, seed }): Promise<Trial> => {
      const clean = cut(photo, { left, top, side: size });
      const noisy = { ...clean, data: await addNoise(clean.data, sigma, seed) };
      const start = { image: photoImage(noisy), fraction: 1, psnr: await psnr(clean.data, noisy.data) };
      return { clean, noisy, side, sigma, original: photoImage(clean), start, results: new Map() };
    },
  );

  readonly denoising = this.task(
    () => ({ trial: this.#trial.value, models: this.host.state.models }),
    async ({ trial, models }, work: Work<void>) => {
      work.report();
      for (const kind of models) if (!isDone(trial, kind)) await this.#denoise(trial, kind, work);
    },
  );

  /** Each prior gets a worker of its own, so that cancelling is immediate. */
  async #denoise(trial: Trial, kind: PriorKind, { signal, report }: Work<void>) {
    const { clean, noisy, side, sigma, results } = trial;
    const prior = await loadPrior(`${kind}-${side}`, { ownWorker: true });
    signal.addEventListener("abort", prior.close);
    try {
      signal.throwIfAborted();
      for await (const { values, fraction } of prior.map("denoised", noisy, sigma)) {
        const score = fraction < 1 ? undefined : await psnr(clean.data, values);
        const image = photoImage({ ...noisy, data: fillIn(values, noisy.data) });
        results.set(kind, { image, fraction, psnr: score });
        report();
        if (score === undefined) await this.host.seen();
        else this.host.emit("result", { model: kind, psnr: score });
        signal.throwIfAborted();
      }
    } finally {
      prior.close();
    }
  }

  get #square(): Square | undefined {
    const photo = this.#photo.latest;
    return photo && squareAt(photo, this.host.state, Math.min(cropSide, photo.width, photo.height));
  }

  override controls() {
    const { host } = this;
    return html`${missingSideNotice(host)}
      <div class="row">${photoChoice(host)}${sigmaSlider(host)}${sideChoice(host)}${resampleButton(host, "New noise")}
        ${modelChoice(host, "models")}</div>`;
  }

  panels() {
    const trial = this.#trial.latest;
    return {
      photo: this.#photoPanel(),
      crops: trial && html`<div class="stack tight">${this.#crops(trial)}${this.#status(trial)}</div>`,
    };
  }

  #photoPanel() {
    const photo = this.#photo.latest;
    const square = this.#square;
    if (!photo || !square) return undefined;
    const onChoose = (spot: Spot) => this.host.pointAt(spot);
    const body = spotPicker({
      label: "The crop to denoise",
      image: imageOf(photo),
      square,
      stride: 8,
      onChoose,
    });
    return picture({ title: "The photo", body, caption: "Click to move the crop.", widest: 640 });
  }

  #crops({ original, start, results }: Trial) {
    const denoised = (kind: PriorKind) => {
      const result = results.get(kind);
      return {
        name: nameOf(kind),
        image: (result ?? start).image,
        score: result ? decibels(result) : "waiting",
      };
    };
    return cropsPanel([
      { name: "Original", image: original, score: "" },
      { name: "Noisy", image: start.image, score: decibels(start) },
      ...this.host.state.models.map(denoised),
    ]);
  }

  #status(trial: Trial) {
    const { models } = this.host.state;
    const next = models.find((kind) => !isDone(trial, kind));
    if (next && this.denoising.running) {
      const onCancel = () => this.denoising.cancel();
      return progress({ label: nameOf(next), fraction: trial.results.get(next)?.fraction, onCancel });
    }
    if (next)
      return html`<div>${button({ label: "Continue", icon: "play", onClick: () => this.denoising.resume() })}</div>`;
    // With no noise, every model returns the original.
    const canRank = models.length > 1 && trial.sigma > 0;
    const average = comparisonAt(trial.side)?.models ?? [];
    return finding(canRank && cropFinding(this.#scores(trial), average, nameOf));
  }

  /** The PSNR of each chosen model that has finished. */
  #scores({ results }: Trial) {
    return this.host.state.models.flatMap((kind) => {
      const psnr = results.get(kind)?.psnr;
      return psnr === undefined ? [] : [{ kind, psnr }];
    });
  }

  override exports(): Export[] {
    const trial = this.#trial.latest;
    if (!trial) return [];
    const { side, sigma } = trial;
    const columns = ["Model", "Patch side", "Noise sigma", "PSNR (dB)"];
    const rows = this.#scores(trial).map(({ kind, psnr }) => [nameOf(kind), side, sigma, psnr]);
    const save = () => saveCsv(`Denoised crop ${side}x${side}`, { columns, rows });
    return [{ title: "The crop", format: "CSV", save }];
  }

  override layout({ photo, crops }: Panels<typeof labels>) {
    return this.host.shows("photo")
      ? html`<div class="split leading" .style=${"--left: 2.8fr"}>${crops}${photo}</div>`
      : crops;
  }

  override caption() {
    const { models } = this.host.state;
    return `${models.length > 0 ? `The models are ${models.map(glossed).join(", ")}.` : ""} The score is the peak
      signal-to-noise ratio (PSNR). The paper scores separate patches; here they overlap by half and are averaged, and
      each keeps its noisy mean. ${this.#photo.latest?.credit ?? ""}`;
  }
}

const isDone = ({ results }: Trial, kind: PriorKind) => results.get(kind)?.psnr !== undefined;

function decibels({ psnr, fraction }: Version): string {
  if (psnr === undefined) return `${Math.floor(100 * fraction)}% done`;
  // Beyond this, the only difference from the original is rounding.
  return psnr > 100 ? "identical" : `${psnr.toFixed(2)} dB`;
}
