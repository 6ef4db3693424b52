// Restoring, inside a worker.

import { Restorer } from "#wasm/engine";

export { addBlur, checkRestorable } from "#wasm/engine";

export const openRestorer = (prior: Uint8Array, estimator: Uint8Array, corrections: Uint8Array[]): Restorer =>
  new Restorer(prior, estimator, corrections);
