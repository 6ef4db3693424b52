// Small photo files, made on the spot, in the form that `setInputFiles` takes.

import { readFileSync } from "node:fs";
import { denoiseFile, openPhoto } from "patchprior";
import { addNoise, noisyOnTheRight } from "../api/images.mjs";
import { encodePng } from "../api/png.mjs";

export const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });

/** A smooth ramp under noise of standard deviation `sigma`. With four channels it is a little transparent. */
export function png(name, { width = 96, height = 64, channels = 3, sigma = 12, seed = 1 } = {}) {
  const data = Float32Array.from({ length: width * height * channels }, (_, index) => {
    const pixel = Math.floor(index / channels);
    return 0.3 + 0.4 * [(pixel % width) / width, pixel / width / height, 0.5, 1.5][index % channels];
  });
  return file(name, encodePng(addNoise({ data, width, height, channels }, sigma, seed)));
}

/** Part of a clean photo of a cat, whose fur is a texture that is as even as noise. */
export async function fur(name) {
  const cat = await openPhoto(readFileSync(new URL("../../www/samples/chelsea.png", import.meta.url)));
  const size = { width: 192, height: 192 };
  const data = await cat.crop({ x: 100, y: 30, scale: 1, ...size }, 1);
  cat.close();
  return file(name, encodePng({ data, ...size, channels: 1 }));
}

export const halfNoisy = (name, { width, height }) => file(name, encodePng(noisyOnTheRight(width, height)));

/** 51° 28′ 38″, as three EXIF rationals. */
export const latitude = Buffer.from("00000033000000010000001c000000010000002600000001", "hex");

export const makerNote = Buffer.from("A maker's own note");

const smallJpeg = Buffer.from(await denoiseFile(png("").buffer, { strength: 0, format: "jpeg" }));

/** A JPEG whose EXIF has one directory that points to a second, whose one entry holds `value`. Both are in hexadecimal. */
function jpegWithExif(name, { pointer, entry, value }) {
  const exif = Buffer.concat([Buffer.from(`4578696600004d4d002a00000008${pointer}${entry}`, "hex"), value]);
  const marker = Buffer.from([0xff, 0xe1, 0, exif.length + 2]);
  return file(name, Buffer.concat([smallJpeg.subarray(0, 2), marker, exif, smallJpeg.subarray(2)]));
}

export function jpegWithLocation(name) {
  const pointer = "000188250004000000010000001a00000000";
  return jpegWithExif(name, { pointer, entry: "000100020005000000030000002c00000000", value: latitude });
}

export function jpegWithMakerNote(name) {
  const pointer = "000187690004000000010000001a00000000";
  return jpegWithExif(name, { pointer, entry: "0001927c0007000000120000002c00000000", value: makerNote });
}
