// The priors over grey patches, inside a worker.

import { Lesson, Prior, type Sweep } from "#wasm/engine";

export { addNoise, psnr, realPatches, sortByContrast } from "#wasm/engine";

export const openPrior = (file: Uint8Array): Prior => new Prior(file);

export const startLesson = (...settings: ConstructorParameters<typeof Lesson>): Lesson =>
  new Lesson(...settings);

/** Short enough to show progress and to let other calls in, however slow the model. */
const turnMilliseconds = 120;

/** Works on for one turn, in batches that grow while there is time, and gives the picture so far. */
export function advance(sweep: Sweep): { fraction: number; values: Float32Array } {
  const end = performance.now() + turnMilliseconds;
  for (let count = 1; ; count *= 2) {
    const start = performance.now();
    const fraction = sweep.step(count);
    const now = performance.now();
    if (fraction === 1 || now + (now - start) > end) return { fraction, values: sweep.result() };
  }
}
