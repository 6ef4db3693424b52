// The denoiser, inside a worker.

import { Denoiser } from "#wasm/engine";

export const openDenoiser = (model: Uint8Array): Denoiser => new Denoiser(model);
