// Small photo files, made on the spot, in the form that `setInputFiles` takes.

import { readFileSync } from "node:fs";
import { addNoise } from "../api/images.mjs";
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

/** 51° 28′ 38″, as three EXIF rationals. */
export const latitude = Buffer.from("00000033000000010000001c000000010000002600000001", "hex");

export function jpegWithLocation(name) {
  const jpeg = readFileSync("www/samples/coffee-noisy.jpg");
  const header = "4578696600004d4d002a00000008";
  const pointerToGps = "000188250004000000010000001a00000000";
  const gps = "000100020005000000030000002c00000000";
  const exif = Buffer.concat([Buffer.from(header + pointerToGps + gps, "hex"), latitude]);
  const marker = Buffer.from([0xff, 0xe1, 0, exif.length + 2]);
  return file(name, Buffer.concat([jpeg.subarray(0, 2), marker, exif, jpeg.subarray(2)]));
}
