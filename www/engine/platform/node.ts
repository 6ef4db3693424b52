// Workers and files in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import type { Thread, ThreadListeners } from "./thread.ts";

export { availableParallelism as cores } from "node:os";

export async function readAsset(url: URL, name: string): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await readFile(url));
  } catch (cause) {
    throw new Error(`Could not read ${name} from the patchprior package. Install the package again.`, {
      cause,
    });
  }
}

/** The two things that a worker's script takes from a browser. */
const preamble = `
  globalThis.self = require("node:worker_threads").parentPort;
  globalThis.ImageData = function (data, width) {
    return { data, width, height: data.length / 4 / width, colorSpace: "srgb" };
  };`;

export function startThread(script: string, { onMessage, onFailure }: ThreadListeners): Thread {
  // The parent's flags, such as --input-type or --test, would change how the script is read.
  const worker = new Worker(preamble + script, { eval: true, execArgv: [] });
  worker.on("message", onMessage);
  worker.on("error", (error) => onFailure(error.message));
  worker.on("exit", (code) => onFailure(`it exited with code ${code}`));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
