/** Loads the bundled models into workers, and reads their cells, filters and components. */
import { remember } from "../../common/remember.ts";
import { type Cell, type Csm, loadCsm, type Portrait } from "../../engine/index.ts";

/** The paper's ten broad components, or our 128 thin ones. Each file also holds a control with one component. */
export type ModelFile = "ten" | "contours";

/** `portraits` has one for each component, then one for the control. */
type Anatomy = { cells: Cell[]; filters: Float32Array; portraits: Portrait[] };

/** The model with ten components, for short calls, in the worker that all figures share. */
export const sharedModel = remember<void, Csm>(() => loadCsm());

/** A model in a worker of its own, since an experiment's calls are long enough to make a running sampler stutter. */
export const experimentModel = remember<ModelFile, Csm>((file) =>
  loadCsm(file === "ten" ? undefined : file, { ownWorker: true }),
);

export const loadAnatomy = remember<ModelFile, Anatomy>(async (file) => {
  const csm = await (file === "ten" ? sharedModel() : experimentModel(file));
  return {
    cells: await csm.cells(),
    filters: await csm.filters(),
    portraits: await csm.components({ withControl: true }),
  };
});
