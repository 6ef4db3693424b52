// Which worker a model runs in.

import { checkOptions, flag } from "../checks.ts";
import { type Engine, engineSlot, sharedEngine } from "./engines.ts";
import { residentIn } from "./slot.ts";

export interface LoadOptions {
  /** Gives the model a worker to itself, so that its long calls hold up no other model and `close()` can stop them. */
  ownWorker?: boolean;
}

/** A model in a worker. `open` gives it, and opens it again in a new worker after a crash or a `close`. */
export interface Placed<Model> {
  open(): Promise<Model>;
  close(): void;
}

/** Whether the options ask for a worker of the model's own. */
export function wantsOwnWorker(options: LoadOptions): boolean {
  checkOptions(options, { ownWorker: flag });
  return options.ownWorker === true;
}

/** Opens a model in the shared worker or in one of its own. A model that does not open leaves no worker behind. */
export async function place<Model>(
  openIn: (services: Engine["services"]) => Promise<Model>,
  ownWorker: boolean,
): Promise<Placed<Model>> {
  const ownSlot = engineSlot();
  let own: Engine | undefined;
  const startOwn = async () => {
    own = await ownSlot();
    return own;
  };
  const open = residentIn(ownWorker ? startOwn : sharedEngine, openIn);
  const close = () => own?.end();
  const opening = open();
  opening.catch(close);
  await opening;
  return { open, close };
}
