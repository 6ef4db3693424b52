// `restore`: hidden pixels filled in and a known blur undone, a pass at a time.

import type { Speciality } from "#wasm/denoiser";
import type { RestorePrior, Restorer } from "#wasm/engine";
import { remember } from "../../common/remember.ts";
import { loadModel } from "../assets.ts";
import { bytes, checkOptions, copyOf, oneOf, type Rule, whole } from "../checks.ts";
import { checkImage, type Image } from "../denoise/image.ts";
import { type Options, optionRules } from "../denoise/options.ts";
import { unlessAborted } from "../denoise/run.ts";
import { moved } from "../workers/connection.ts";
import { type Engine, engineSlot, type Remote, startEngine } from "../workers/engines.ts";
import { type Kernel, kernelRule, unpackKernel } from "./kernel.ts";

export interface RestoreOptions extends Pick<Options, "signal" | "onProgress"> {
  /** One for each pixel. Where it is not 0, the pixel's value is ignored. */
  hidden?: Uint8Array;
  blur?: Kernel;
  /** The white noise in the seen pixels, from 0 to 255. Left out, it is estimated. At 0, a fill gets no grain. */
  sigma?: number;
  /** "fast" is the mixture alone. "best", the default, ends with the denoiser's correction. */
  quality?: "fast" | "best";
  /** What is believed about pictures. The default is "mixture". */
  prior?: RestorePrior;
  /** Asks for one plausible answer, drawn at random, in place of the best estimate. */
  seed?: number;
  /** Shown the picture after each pass. If it returns a promise, the next pass waits for that. */
  onPass?: (image: Image, fraction: number) => unknown;
}

const rules: Record<keyof RestoreOptions, Rule> = {
  hidden: bytes,
  blur: kernelRule,
  sigma: optionRules.sigma,
  quality: optionRules.quality,
  prior: oneOf("white", "gaussian", "mixture"),
  seed: whole,
  signal: optionRules.signal,
  onProgress: optionRules.onProgress,
  onPass: optionRules.onProgress,
};

/** A larger picture gets a worker of its own, whose end stops a long pass and gives the memory back. */
const mostSharedPixels = 640 * 640;
const sharedWorker = engineSlot();

const restorersIn = remember(
  async (engine: Engine) =>
    // The key is the correction for white noise, which the best quality needs beside the general one.
    remember(async (white?: Speciality) => {
      const names = ["photo", "noise", ...(white ? [`correction-${white}`, "correction-general"] : [])];
      const [prior, estimator, ...corrections] = await Promise.all(names.map((name) => loadModel(name)));
      return engine.services.openRestorer(prior, estimator, corrections);
    }),
  new WeakMap(),
);

/** Fills in hidden pixels, undoes a known blur, or both. What lies outside the picture is unknown. */
export async function restore(image: Image, options: RestoreOptions = {}): Promise<Image> {
  checkOptions(options, rules);
  checkImage(image, options.hidden);
  const { signal, quality = "best", prior = "mixture", seed } = options;
  signal?.throwIfAborted();
  const { width, height } = image;
  const start = starter(image, { ...options, prior });

  const isLarge = width * height > mostSharedPixels;
  const engine = await (isLarge ? startEngine() : sharedWorker());
  const stop = () => isLarge && engine.end(signal?.reason);
  signal?.addEventListener("abort", stop);
  try {
    if (options.blur) await engine.services.checkRestorable(width, height);
    const isBest = quality === "best" && prior === "mixture" && seed === undefined;
    const white = image.channels === 1 ? "grey" : "colour";
    const restorer = await (await restorersIn(engine))(isBest ? white : undefined);
    return await makePasses(await start(restorer), image, options);
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}

/** Copies the arrays at once, so that the caller may change them. */
function starter(
  image: Image,
  { hidden, blur, sigma, prior, seed }: RestoreOptions & { prior: RestorePrior },
) {
  const [kernel, kernelWidth = 0, kernelHeight = 0] = blur ? unpackKernel(blur) : [];
  const { width, height, channels } = image;
  const job = { width, height, channels, kernelWidth, kernelHeight, sigma, prior, seed };
  const data = copyOf("The image's data", image.data);
  const mask = hidden && moved(new Uint8Array(hidden));
  return (restorer: Remote<Restorer>) => restorer.start(job, data, mask, kernel);
}

async function makePasses(
  restoration: Awaited<ReturnType<Remote<Restorer>["start"]>>,
  { width, height, channels }: Image,
  { signal, onProgress, onPass }: RestoreOptions,
): Promise<Image> {
  const picture = async () => ({ data: await restoration.pixels(), width, height, channels });
  try {
    for (let fraction = 0; fraction < 1; ) {
      signal?.throwIfAborted();
      fraction = await restoration.step();
      const shown = onPass && (await picture());
      signal?.throwIfAborted();
      onProgress?.(fraction);
      if (shown) await unlessAborted(signal, async () => onPass(shown, fraction));
    }
    const result = await picture();
    signal?.throwIfAborted();
    return result;
  } finally {
    // A worker that has ended has nothing left to free.
    restoration.free().catch(() => {});
  }
}
