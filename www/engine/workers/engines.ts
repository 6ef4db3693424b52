// Workers that run the teaching models.

import { script } from "#workers/engine";
import { loadWasm } from "../assets.ts";
import { Connection, deferred, type Remote } from "./connection.ts";
import type * as services from "./services.ts";
import { workerSlot } from "./slot.ts";

export type { Remote };
export type Engine = Connection<typeof services>;

/** A worker of your own, for long work that `end()` should be able to cancel. */
export async function startEngine(): Promise<Engine> {
  return new Connection(script, await loadWasm("engine"));
}

/** A slot for a worker of the teaching models, which starts on first use and is replaced if it crashes. */
export const engineSlot = () => workerSlot<typeof services>(script, "engine");

/** The worker that all figures share for short calls. */
export const sharedEngine = engineSlot();
export const sharedServices = deferred(async () => (await sharedEngine()).services);
