// The workers that denoise. They stay warm between photos, with the model already parsed.

import { cores } from "#platform";
import type { Denoiser, Speciality } from "#wasm/denoiser";
import { script } from "#workers/denoiser";
import { remember } from "../../common/remember.ts";
import { hasRelaxedSimd, loadModel } from "../assets.ts";
import { Line } from "../line.ts";
import type { Remote } from "../workers/connection.ts";
import { residentIn, workerSlot } from "../workers/slot.ts";
import type * as services from "./service.ts";

const defaultWorkers = 8;
const mostWorkers = 32;

/** Only the best quality needs a correction, and only the one for its noise, so nothing else waits for a download. */
const correctionsOf = remember(
  async (denoiser: Remote<Denoiser>) =>
    remember(async (speciality: Speciality) =>
      denoiser.addCorrection(await loadModel(`correction-${speciality}`)),
    ),
  new WeakMap(),
);

/** One worker, and the line of tasks that wait for it. */
export class Lane {
  /** Tiles wait here rather than in the worker, so that a cancelled run leaves no backlog. */
  readonly line = new Line();
  readonly #slot = workerSlot<typeof services>(script, hasRelaxedSimd() ? "denoiser-relaxed" : "denoiser");
  readonly #denoisers = new WeakMap<Uint8Array, () => Promise<Remote<Denoiser>>>();

  /** The worker's denoiser for the bytes of a model, by default the photo prior, with any correction that is named. */
  async denoiser(model?: Uint8Array, correction?: Speciality): Promise<Remote<Denoiser>> {
    if (correction) {
      const denoiser = await this.denoiser(model);
      await (await correctionsOf(denoiser))(correction);
      return denoiser;
    }
    const [prior, estimator] = await Promise.all([loadModel("photo"), loadModel("noise"), this.#slot()]);
    const key = model ?? prior;
    const denoiser =
      this.#denoisers.get(key) ??
      residentIn(this.#slot, async (services) => {
        if (hasRelaxedSimd()) await services.allowRelaxedSimd();
        return services.openDenoiser(prior, estimator, model);
      });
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
