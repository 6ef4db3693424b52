/** Models opened in the worker that all figures share, so that each is loaded once however many show it. */
import type { Components, Prior } from "#wasm/engine";
import { loadModel } from "../../engine/assets.ts";
import { type Remote, resident } from "../../engine/workers/engines.ts";

export type Model = {
  prior(): Promise<Remote<Prior>>;
  /** Fails unless the prior is a mixture of Gaussians. */
  components(): Promise<Remote<Components>>;
};

const bundled = new Map<string, Model>();

export function modelFrom(read: () => Promise<Uint8Array>): Model {
  const prior = resident(async (services) => services.openPrior(await read()));
  return { prior, components: resident(async () => (await prior()).components()) };
}

/** Nothing is downloaded until one of its methods is called. */
export function bundledModel(kind: string, side: number): Model {
  const name = `${kind}-${side}`;
  const model = bundled.get(name) ?? modelFrom(() => loadModel(name));
  bundled.set(name, model);
  return model;
}
