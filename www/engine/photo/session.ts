// Opening a photo. One worker owns its source and its result, and is retired with it to give the memory back.

import { check, checkOptions } from "../checks.ts";
import type { Options } from "../denoise/options.ts";
import { lanes } from "../denoise/pool.ts";
import { unlessAborted } from "../denoise/run.ts";
import { decode } from "./decode.ts";
import { Draft } from "./draft.ts";
import { fileRule, type OpenOptions, openRules } from "./options.ts";
import { Photo } from "./photo.ts";

/** Decodes a file, which is left as it was. `model` replaces the photo prior for this photo. */
export async function openPhoto(
  source: Blob | Uint8Array | Draft,
  options: OpenOptions = {},
): Promise<Photo> {
  if (!(source instanceof Draft)) check("The file", source, fileRule);
  checkOptions(options, openRules);
  const { signal, model } = options;
  const draft = source instanceof Draft ? source : undefined;
  const file = source instanceof Draft ? await unlessAborted(signal, () => source.read()) : source;
  const decoded = await decode(file, signal);
  try {
    return await unlessAborted(signal, () => Photo.from({ ...decoded, model, draft }));
  } catch (error) {
    decoded.worker.end();
    throw error;
  }
}

/** Starts loading the denoiser, so that it is ready when a photo has been decoded. A run reports any failure. */
export function warmUp(model?: Uint8Array, quality?: Options["quality"]): void {
  lanes(1)[0]
    .denoiser(model, quality === "best" ? "general" : undefined)
    .catch(() => {});
}
