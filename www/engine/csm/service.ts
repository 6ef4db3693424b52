// The Component Scale Mixture, inside a worker.

import { Csm } from "#wasm/engine";

export const openCsm = (model: Uint8Array) => new Csm(model);
