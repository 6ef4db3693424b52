// `denoiseFile`: the bytes of a photo in, the bytes of a clean one out.

import { check, type Rule } from "../checks.ts";
import { copyStrokes, type Options, optionRules } from "../denoise/options.ts";
import { guessNotice } from "../denoise/repairs.ts";
import { unlessAborted } from "../denoise/run.ts";
import { Line } from "../line.ts";
import {
  checkedCopy,
  fileRule,
  type NoiseOptions,
  noiseRules,
  type SaveOptions,
  saveRules,
} from "./options.ts";
import { openPhoto, warmUp } from "./session.ts";

export interface FileOptions extends Options, NoiseOptions, SaveOptions {
  /** Told, in a sentence each, whatever the result cannot carry over. By default these go to `console.warn`. */
  onNotice?: (notice: string) => void;
}

const rules: Record<keyof FileOptions, Rule> = {
  ...optionRules,
  ...noiseRules,
  ...saveRules,
  onNotice: optionRules.onProgress,
};

/** However many calls overlap, three photos are open at most: enough to keep the pool busy between codecs. */
const lines = [new Line(), new Line(), new Line()];

/** Removes the noise from a photo file, keeping its size, depth, orientation, transparency and metadata. */
export async function denoiseFile(file: Uint8Array | Blob, options: FileOptions = {}): Promise<Uint8Array> {
  check("The file", file, fileRule);
  const checked = checkedCopy(options, rules);
  // A call may wait its turn, so it takes copies now. `clean` takes the file out of this list, so that its
  // memory can be freed once the worker has a copy.
  const waiting = [file instanceof Uint8Array ? new Uint8Array(file) : file];
  const chosen = { ...checked, repairs: copyStrokes(options.repairs) };
  const shortest = lines.reduce((best, line) => (line.length < best.length ? line : best));
  return unlessAborted(chosen.signal, () => shortest.join(() => clean(waiting, chosen)));
}

async function clean(waiting: (Uint8Array | Blob)[], options: FileOptions): Promise<Uint8Array> {
  const { model, format, removeLocation, jpegQuality, onNotice = console.warn, ...settings } = options;
  const { signal, repairs = [] } = settings;
  const saving = { format, removeLocation, jpegQuality };
  warmUp(model);
  const photo = await openPhoto(waiting.pop() as Uint8Array | Blob, { signal, model });
  try {
    const losses = await photo.losses(format ?? photo.info.outputFormat, removeLocation, repairs.length > 0);
    const guessed = (await photo.guesses(repairs)).includes(true) ? [guessNotice] : [];
    for (const notice of [...photo.info.notices, ...losses, ...guessed]) onNotice(notice);
    await photo.denoise(settings);
    return (await unlessAborted(signal, () => photo.save(saving))).bytes;
  } finally {
    photo.close();
  }
}
