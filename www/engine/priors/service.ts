// The priors over grey patches, inside a worker.

import { Lesson, Prior } from "#wasm/engine";

export { addNoise, psnr, realPatches, sortByContrast } from "#wasm/engine";

export const openPrior = (file: Uint8Array): Prior => new Prior(file);

export const startLesson = (...settings: ConstructorParameters<typeof Lesson>): Lesson =>
  new Lesson(...settings);
