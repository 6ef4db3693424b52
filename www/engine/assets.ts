// The wasm modules and the models, each loaded on first use.
// The build lists them in `#assets`: files beside our script, or data inside the offline edition.

import { assets } from "#assets";
import { bundlerAdvice, readAsset } from "#platform";
import { remember } from "../common/remember.ts";

/** The smallest module with a SIMD instruction: a function that returns `i8x16.splat(0)`. */
const simdProbe = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

/** The same with relaxed SIMD: it returns `i32x4.relaxed_trunc_f32x4_s` of that. */
const relaxedSimdProbe = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 11, 1, 9, 0, 65, 0, 253, 15, 253, 129,
  2, 11,
];

/** The wasm modules, as an error names them. */
const modules = {
  denoiser: "the denoiser",
  "denoiser-relaxed": "the denoiser",
  engine: "the engine",
  "photo-basic": "the photo reader",
  photo: "the reader for this kind of photo",
};

export type WasmName = keyof typeof modules;

/** Where the files are, if the program has said so. */
let folder: string | undefined;

/**
 * Says where the wasm modules and the models are, for a bundler that does not bring them along. `address` is that of
 * a folder that `npx patchprior-assets` has filled; in Node it may be a path. Call this before anything else.
 */
export function setAssetFolder(address: string | URL): void {
  if (!(address instanceof URL) && (typeof address !== "string" || address === "")) {
    throw new TypeError('setAssetFolder needs the address of a folder, such as "/patchprior/".');
  }
  folder = String(address).replace(/\/?$/, "/");
}

async function readBytes(file: string, name: string) {
  const { url, size } = assets[file];
  if (folder !== undefined) {
    const advice = `Check that ${folder} can be reached, and holds what “npx patchprior-assets” copies from this version.`;
    return readAsset(folder + file, name, size, advice);
  }
  // A bundle that is not an ES module has no `import.meta.url` to find the files by.
  const address = await Promise.resolve()
    .then(url)
    .catch((cause) => {
      throw new Error(`Could not find ${name}. ${bundlerAdvice}`, { cause });
    });
  return readAsset(address, name, size, wereLeftBehind() ? bundlerAdvice : undefined);
}

/** Whether a bundler has moved our script out of `build/package` without following its links to the files. */
function wereLeftBehind(): boolean {
  return /(?<!\/build)\/package\/denoiser\.wasm$/.test(assets["denoiser.wasm"].url().pathname);
}

/** The offline edition holds its wasm as gzip, whose first bytes no module or model starts with. */
async function read(file: string, name: string) {
  const bytes = await readBytes(file, name);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b || bytes[2] !== 8) return bytes;
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

/** Whether this edition has the model: the offline one leaves out the 16x16 priors. */
export const hasModel = (name: string): boolean => `${name}.safetensors` in assets;

/** The bytes of a bundled model, such as "gmm-8". They are shared: do not change or transfer them. */
export const loadModel = remember(async (name: string): Promise<Uint8Array> => {
  if (!hasModel(name)) throw new Error(`This edition of patchprior has no model called "${name}".`);
  const description = name.startsWith("correction") ? "the model for Best quality" : `the model "${name}"`;
  return read(`${name}.safetensors`, description);
});

/** Whether this edition has the module: the offline one leaves out the basic photo reader. */
export const hasWasm = (name: WasmName): boolean => `${name}.wasm` in assets;

/** Whether the denoiser can multiply bytes with relaxed SIMD, which gives the same picture sooner at best quality. */
export const hasRelaxedSimd = (): boolean =>
  hasWasm("denoiser-relaxed") && globalThis.WebAssembly?.validate(new Uint8Array(relaxedSimdProbe)) === true;

/** A module compiled once for all workers, from bytes so that the server's MIME type does not matter. */
export const loadWasm = remember(async (name: WasmName): Promise<WebAssembly.Module> => {
  if (!globalThis.WebAssembly?.validate(new Uint8Array(simdProbe))) {
    throw new Error(
      "This browser cannot run WebAssembly with SIMD, which patchprior needs. " +
        "Update the browser (Safari needs 16.4 or later), or allow WebAssembly if it is switched off.",
    );
  }
  const bytes = await read(`${name}.wasm`, modules[name]);
  return WebAssembly.compile(bytes).catch((cause) => {
    const advice = "If the page has a content security policy, it must allow 'wasm-unsafe-eval'.";
    throw new Error(`The browser refused to compile patchprior's WebAssembly. ${advice}`, { cause });
  });
});
