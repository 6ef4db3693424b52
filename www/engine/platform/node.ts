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

export function startThread(script: string, { onMessage, onFailure }: ThreadListeners): Thread {
  // The parent's flags, such as --input-type or --test, would change how the script is read.
  const options = { eval: true, execArgv: [] };
  const worker = new Worker(`globalThis.self = require("node:worker_threads").parentPort;${script}`, options);
  worker.on("message", onMessage);
  worker.on("error", (error) => onFailure(error.message));
  worker.on("exit", (code) => onFailure(`it exited with code ${code}`));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}
