// Workers that run the mathematics.

import { script } from "#workers/engine";
import { loadWasm } from "../assets.ts";
import { remember } from "../remember.ts";
import { Connection, type Remote } from "./connection.ts";
import type * as services from "./services.ts";

export type { Remote };
export type Engine = Connection<typeof services>;

/** A worker of your own, for long work that `end()` should be able to cancel. */
export async function startEngine(): Promise<Engine> {
  return new Connection(script, await loadWasm("engine"));
}

/** A place for one worker, which is started on first use and replaced if it crashes. */
export function engineSlot(): () => Promise<Engine> {
  let engine: Engine | undefined;
  return async () => {
    const module = await loadWasm("engine");
    if (!engine || engine.ended) engine = new Connection(script, module);
    return engine;
  };
}

/** The worker that all figures share for short calls. */
export const sharedEngine = engineSlot();

/** An object that is opened in a worker on first use, and again in its replacement after a crash. */
export function resident<Value>(
  open: (services: Engine["services"]) => Promise<Value>,
  slot = sharedEngine,
): () => Promise<Value> {
  const openIn = remember((engine: Engine) => open(engine.services), new WeakMap());
  return async () => openIn(await slot());
}
