/** Five priors, each of which passes a test that the one before it fails, and the statistics of their samples. */
import { remember } from "../../common/remember.ts";
import { type Image, loadPrior, statisticsOf } from "../../engine/index.ts";

/** `label` names a prior in charts and sentences, and `button` in the control, which has room to explain it. */
export const priors = {
  white: { label: "White noise", button: "White noise", model: "white-8" },
  gaussian: { label: "Gaussian", button: "Gaussian", model: "pca-gaussian-8" },
  laplace: { label: "Laplace", button: "Laplace", model: "pca-laplace-8" },
  "scale-mixture": { label: "GSM", button: "GSM (scale mixture)", model: "gsm-8" },
  mixture: { label: "GMM", button: "GMM (mixture)", model: "gmm-8" },
};

export type PriorName = keyof typeof priors;

export const priorNames = Object.keys(priors) as PriorName[];
export const side = 8;

/** As many as `statisticsOf` cuts from a photo. */
const patchCount = 40_000;

export async function samplesOf(name: PriorName, count: number, seed: number): Promise<Float32Array> {
  return (await loadPrior(priors[name].model)).sample(count, seed);
}

/** A photo's statistics, and each prior's at the photo's contrast. The seed is fixed, so every reader gets the same numbers. */
export const measurePhoto = remember(async (photo: Image) => {
  const real = await statisticsOf(photo, { side, seed: 1 });
  const predictedBy = remember(async (name: PriorName) =>
    statisticsOf(await samplesOf(name, patchCount, 1), { side, contrast: real.contrast }),
  );
  return { real, predictedBy };
}, new WeakMap());
