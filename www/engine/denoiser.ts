// `patchprior/denoise`: the denoiser alone, which brings none of the teaching models into a bundle.

export type { Stroke } from "#wasm/denoiser";
export type { Layer, OutputFormat as Format, PhotoInfo, Rect, View } from "#wasm/photo";
export { setAssetFolder } from "./assets.ts";
export { denoise, type Image } from "./denoise/image.ts";
export type { NoiseMap } from "./denoise/noise.ts";
export type { Options } from "./denoise/options.ts";
export { guessNotice } from "./denoise/repairs.ts";
export { download, downloadedShare, downloads } from "./download.ts";
export { Draft } from "./photo/draft.ts";
export { denoiseFile, type FileOptions } from "./photo/file.ts";
export type { CleanOptions, NoiseOptions, SaveOptions } from "./photo/options.ts";
export type { Estimate, Photo } from "./photo/photo.ts";
export { openPhoto, warmUp } from "./photo/session.ts";
