// Small photo files, made on the spot, in the form that `setInputFiles` takes.

import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

export const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });

/** A smooth ramp under noise of standard deviation `sigma`. */
export function png(name, { width = 96, height = 64, sigma = 12, alpha = false, seed = 1 } = {}) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const stride = 1 + width * (alpha ? 4 : 3);
  const rows = new Uint8ClampedArray(stride * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = [x / width, y / height, 0.5].map((level) => 70 + 110 * level + sigma * normal());
      if (alpha) pixel.push(x < 8 ? 0 : 255);
      rows.set(pixel, y * stride + 1 + x * pixel.length);
    }
  }
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const header = Buffer.concat([word(width), word(height), Buffer.from([8, alpha ? 6 : 2, 0, 0, 0])]);
  const signature = Buffer.from("89504e470d0a1a0a", "hex");
  const chunks = [chunk("IHDR", header), chunk("IDAT", deflateSync(rows)), chunk("IEND", Buffer.alloc(0))];
  return file(name, Buffer.concat([signature, ...chunks]));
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
