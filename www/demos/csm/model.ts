/** The bundled model in its workers, and what never changes about it. */
import type { Cell, Csm, Portrait } from "#wasm/engine";
import { loadModel } from "../../engine/assets.ts";
import { remember } from "../../engine/remember.ts";
import { type Engine, engineSlot, type Remote, resident } from "../../engine/workers/engines.ts";

export type Model = Remote<Csm>;
export type Anatomy = { cells: Cell[]; filters: Float32Array; portraits: Portrait[] };

const open = async (services: Engine["services"]) => services.openCsm(await loadModel("csm"));

/** For short calls, in the worker that all figures share. */
export const sharedModel = resident(open);

/** For experiments, whose calls are long enough to make a running sampler stutter. */
export const laboratory = resident(open, engineSlot());

export const loadAnatomy = remember<void, Anatomy>(async () => {
  const model = await sharedModel();
  return { cells: await model.cells(), filters: await model.filters(), portraits: await model.portraits(1) };
});
