// The workers that denoise. They stay warm between photos, with the model already parsed.

import { cores } from "#platform";
import type { Denoiser } from "#wasm/engine";
import { loadModel } from "../assets.ts";
import { Line } from "../line.ts";
import { engineSlot, type Remote, resident } from "../workers/engines.ts";

const defaultWorkers = 8;
const mostWorkers = 32;

/** One worker, and the line of tasks that wait for it. */
export class Lane {
  /** Tiles wait here rather than in the worker, so that a cancelled run leaves no backlog. */
  readonly line = new Line();
  readonly #slot = engineSlot();
  readonly #denoisers = new WeakMap<Uint8Array, () => Promise<Remote<Denoiser>>>();

  /** The worker's denoiser for the bytes of a model, by default those of the photo prior. */
  async denoiser(model?: Uint8Array): Promise<Remote<Denoiser>> {
    const [prior, estimator, correction] = await Promise.all([
      loadModel("photo"),
      loadModel("noise"),
      loadModel("correction"),
      this.#slot(),
    ]);
    const key = model ?? prior;
    const denoiser =
      this.#denoisers.get(key) ??
      resident((services) => services.openDenoiser(prior, estimator, correction, model), this.#slot);
    this.#denoisers.set(key, denoiser);
    return denoiser();
  }
}

const pool: Lane[] = [];

/** The first `count` lanes, which all photos share. A lane starts its worker only when it is used. */
export function lanes(count = Math.min(cores(), defaultWorkers)): Lane[] {
  while (pool.length < Math.min(count, mostWorkers)) pool.push(new Lane());
  return pool.slice(0, count);
}
