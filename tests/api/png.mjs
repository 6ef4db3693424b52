// Writing 8-bit PNG files, with none of the code under test.

import { crc32, deflateSync } from "node:zlib";

const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");

function chunk(type, contents) {
  const body = Buffer.concat([Buffer.from(type), contents]);
  return Buffer.concat([word(contents.length), body, word(crc32(body))]);
}

const word = (value) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value]);

export function encodePng({ data, width, height, channels }) {
  const stride = width * channels;
  // Each row starts with a zero, for "no filter".
  const rows = new Uint8ClampedArray((stride + 1) * height);
  for (const [index, value] of data.entries()) rows[index + 1 + Math.floor(index / stride)] = value * 255;
  const header = Buffer.concat([
    word(width),
    word(height),
    Buffer.from([8, channels === 3 ? 2 : 0, 0, 0, 0]),
  ]);
  return Buffer.concat([
    signature,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.of()),
  ]);
}
