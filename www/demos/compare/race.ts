/** One crop with one draw of noise, and what each prior has made of it so far. */
import { loadModel } from "../../engine/assets.ts";
import type { PriorKind } from "../../engine/priors/kinds.ts";
import { type Engine, sharedEngine, startEngine } from "../../engine/workers/engines.ts";
import { greyImage } from "../../ui/patch-grid.ts";
import type { Work } from "../shared/derivations.ts";
import { fillIn, type Grey } from "../shared/grey-photo.ts";
import type { CompareFigure } from "./element.ts";

/** `psnr` is known once `fraction` has reached 1. */
export type Result = { image: ImageData; fraction: number; psnr?: number };

export class Race {
  readonly results = new Map<PriorKind, Result>();
  readonly original: ImageData;
  readonly noisy: Result;
  readonly side: number;
  readonly sigma: number;
  readonly #clean: Grey;
  readonly #pixels: Float32Array;

  static async prepare(clean: Grey, side: number, sigma: number, seed: number): Promise<Race> {
    const { services } = await sharedEngine();
    const pixels = await services.addNoise(clean.data, sigma, seed);
    return new Race(clean, pixels, await services.psnr(clean.data, pixels), side, sigma);
  }

  private constructor(clean: Grey, pixels: Float32Array, psnr: number, side: number, sigma: number) {
    this.#clean = clean;
    this.#pixels = pixels;
    this.side = side;
    this.sigma = sigma;
    this.original = this.#picture(clean.data);
    this.noisy = { image: this.#picture(pixels), fraction: 1, psnr };
  }

  isDone(kind: PriorKind): boolean {
    return this.results.get(kind)?.psnr !== undefined;
  }

  /** Runs the priors that have not finished. They get a worker of their own, so that cancelling is immediate. */
  async run(kinds: readonly PriorKind[], figure: CompareFigure, work: Work<void>): Promise<void> {
    work.report();
    const waiting = kinds.filter((kind) => !this.isDone(kind));
    if (waiting.length === 0) return;
    const engine = await startEngine();
    work.signal.addEventListener("abort", () => engine.end());
    try {
      for (const kind of waiting) await this.#denoise(kind, engine, figure, work);
    } finally {
      engine.end();
    }
  }

  async #denoise(kind: PriorKind, engine: Engine, figure: CompareFigure, { signal, report }: Work<void>) {
    signal.throwIfAborted();
    const prior = await engine.services.openPrior(await loadModel(`${kind}-${this.side}`));
    const sweep = await prior.restore(this.#pixels, this.#clean.width, this.sigma);
    for await (const { values, fraction } of figure.stepsOf(sweep, signal)) {
      const psnr = fraction < 1 ? undefined : await engine.services.psnr(this.#clean.data, values);
      this.results.set(kind, { image: this.#picture(fillIn(values, this.#pixels)), fraction, psnr });
      if (psnr !== undefined) figure.emit("result", { model: kind, psnr });
      report();
    }
  }

  #picture(pixels: Float32Array): ImageData {
    return greyImage(pixels, this.#clean.width, [0, 1]);
  }
}
