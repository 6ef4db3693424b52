// Writing and reading PNG files, with none of the code under test.

import { crc32, deflateSync, inflateSync } from "node:zlib";

const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

function chunk(type, contents) {
  const body = Buffer.concat([Buffer.from(type), contents]);
  return Buffer.concat([word(contents.length), body, word(crc32(body))]);
}

const word = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);

/** The colour type for each number of channels, alpha included. */
const colourTypes = [undefined, 0, 4, 2, 6];

/** An image of floats, rounded to 8 bits. */
export const encodePng = ({ data, ...shape }) =>
  writePng({ ...shape, depth: 8, bytes: Uint8ClampedArray.from(data, (value) => value * 255) });

/** The same, with EXIF that holds only an orientation. */
export function oriented(image, orientation) {
  const eXIf = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, "hex");
  return encodePng({ ...image, chunks: { eXIf } });
}

/** An image as 16-bit samples, from `black` to `white`. */
export function sixteenBit(image, white, black = 0) {
  const bytes = Buffer.alloc(2 * image.data.length);
  for (const [index, value] of image.data.entries()) {
    bytes.writeUInt16BE(black + Math.round((white - black) * Math.min(Math.max(value, 0), 1)), 2 * index);
  }
  return writePng({ ...image, depth: 16, bytes });
}

/** `bytes` holds the samples as they are in the file, and `chunks` any metadata by its type. */
export function writePng({ bytes, width, height, channels, depth, chunks = {} }) {
  const stride = bytes.length / height;
  // Each row starts with a zero, for "no filter".
  const rows = Buffer.alloc((stride + 1) * height);
  for (let y = 0; y < height; y++)
    rows.set(bytes.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  const header = Buffer.concat([word(width), word(height), Buffer.of(depth, colourTypes[channels], 0, 0, 0)]);
  const all = { IHDR: header, ...chunks, IDAT: deflateSync(rows), IEND: Buffer.of() };
  return Buffer.concat([signature, ...Object.entries(all).map(([type, contents]) => chunk(type, contents))]);
}

/** The inverse of `writePng`, for files with no palette and no interlacing. */
export function readPng(file) {
  const buffer = Buffer.from(file);
  const all = {};
  for (let at = signature.length; at < buffer.length; at += 12 + buffer.readUInt32BE(at)) {
    const type = buffer.toString("latin1", at + 4, at + 8);
    const contents = buffer.subarray(at + 8, at + 8 + buffer.readUInt32BE(at));
    all[type] = Buffer.concat([all[type] ?? Buffer.of(), contents]);
  }
  const { IHDR, IDAT, IEND: _, ...chunks } = all;
  const [width, height, depth] = [IHDR.readUInt32BE(0), IHDR.readUInt32BE(4), IHDR[8]];
  const channels = colourTypes.indexOf(IHDR[9]);
  const bytes = unfilter(inflateSync(IDAT), height, (channels * depth) / 8);
  return { bytes, width, height, channels, depth, chunks };
}

function unfilter(rows, height, pixelSize) {
  const stride = rows.length / height - 1;
  const bytes = Buffer.alloc(stride * height);
  for (let index = 0; index < bytes.length; index++) {
    const [x, y] = [index % stride, Math.floor(index / stride)];
    const before = (across, up) => (x < across || y < up ? 0 : bytes[index - across - up * stride]);
    const [left, above, corner] = [before(pixelSize, 0), before(0, 1), before(pixelSize, 1)];
    const miss = (guess) => Math.abs(left + above - corner - guess);
    const paeth = [left, above, corner].reduce((best, guess) => (miss(guess) < miss(best) ? guess : best));
    bytes[index] = rows[index + y + 1] + [0, left, above, (left + above) >> 1, paeth][rows[y * (stride + 1)]];
  }
  return bytes;
}
