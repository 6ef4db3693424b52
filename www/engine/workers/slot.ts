// Workers that start when they are first needed, and again after a crash.

import { remember } from "../../common/remember.ts";
import { loadWasm, type WasmName } from "../assets.ts";
import { Connection, type Remote } from "./connection.ts";

type Slot<Services> = () => Promise<Connection<Services>>;

/** A place for one worker, which is started on first use and replaced if it crashes. */
export function workerSlot<Services>(script: string, wasm: WasmName): Slot<Services> {
  let worker: Connection<Services> | undefined;
  return async () => {
    const module = await loadWasm(wasm);
    if (!worker || worker.ended) worker = new Connection(script, module);
    return worker;
  };
}

/** An object that is opened in a worker on first use, and again in its replacement after a crash. */
export function residentIn<Services, Value>(
  slot: Slot<Services>,
  open: (services: Remote<Services>) => Promise<Value>,
): () => Promise<Value> {
  const openIn = remember((worker: Connection<Services>) => open(worker.services), new WeakMap());
  return async () => openIn(await slot());
}
