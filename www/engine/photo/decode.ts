// Finding a file's decoder: the basic codecs, all of them, or the browser's own.

import type { PhotoInfo, Photo as Pixels } from "#wasm/photo";
import { script as photo } from "#workers/photo";
import { script as basic } from "#workers/photo-basic";
import { hasWasm, loadWasm } from "../assets.ts";
import { unlessAborted } from "../denoise/run.ts";
import { Connection, moved, type Remote } from "../workers/connection.ts";
import { checkReadback, decodeInBrowser, readBack } from "./browser-decoder.ts";
import type { PhotoWorker } from "./cleaning.ts";
import { readFile } from "./read.ts";
import type { Declined } from "./service.ts";

export type Decoded = { worker: PhotoWorker; pixels: Remote<Pixels>; info: PhotoInfo };

const scripts = { "photo-basic": basic, photo };
type Codecs = keyof typeof scripts;

/** Once one file has needed all the codecs, they serve for the rest. */
let usualCodecs: Codecs = hasWasm("photo-basic") ? "photo-basic" : "photo";

/** Decodes a copy of a file in a new worker, which the caller must end. */
export const decode = (file: Blob | Uint8Array, signal?: AbortSignal): Promise<Decoded> =>
  decodeWith(usualCodecs, () => readFile(file), signal);

async function decodeWith(
  codecs: Codecs,
  read: () => Promise<Uint8Array> | Uint8Array,
  signal?: AbortSignal,
): Promise<Decoded> {
  const [module, bytes] = await unlessAborted(signal, () => Promise.all([loadWasm(codecs), read()]));
  if (codecs === "photo") usualCodecs = codecs;
  const worker: PhotoWorker = new Connection(scripts[codecs], module);
  try {
    return await unlessAborted(signal, async () => {
      const opened = await worker.services.open(moved(bytes));
      if (!("code" in opened)) return { worker, pixels: opened, info: await opened.info() };
      if (opened.code === "needs-browser") return decodeWithBrowser(worker, opened);
      worker.end();
      return decodeWith("photo", () => opened.file, signal);
    });
  } catch (error) {
    worker.end();
    throw error;
  }
}

async function decodeWithBrowser(worker: PhotoWorker, declined: Declined): Promise<Decoded> {
  const { file, code, message, mimeType } = declined;
  const picture = await decodeInBrowser(new Blob([file as BlobPart], { type: mimeType }));
  if (!picture) throw Object.assign(new Error(message), { code, mimeType });
  try {
    const notices = checkReadback();
    const pixels = await worker.services.blank(moved(file), picture.width, picture.height);
    for (const [rect, rgba] of readBack(picture)) await pixels.fill(rect, moved(rgba));
    const info = await pixels.info();
    return { worker, pixels, info: { ...info, notices: [...info.notices, ...notices] } };
  } finally {
    picture.close();
  }
}
