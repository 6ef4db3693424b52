/**
 * Reads the sample photos, which are 8-bit grey PNGs without interlacing. The photo codecs would be a larger download
 * than the photo, and the browser's own decoder needs a canvas, whose pixels some privacy settings scramble.
 */
import type { Image } from "../../engine/index.ts";

const signatureLength = 8;
/** "IDAT". Each chunk is four bytes of length, four of type, its data, and four of checksum. */
const dataChunk = 0x49444154;

export async function readSamplePng(file: Uint8Array<ArrayBuffer>): Promise<Image> {
  const view = new DataView(file.buffer);
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  const chunks = [];
  for (let at = signatureLength; at < file.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === dataChunk) chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const inflated = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());

  const levels = new Uint8Array(width * height);
  const level = (x: number, y: number) => (x < 0 || y < 0 ? 0 : levels[y * width + x]);
  for (let y = 0; y < height; y++) {
    const row = rows.subarray(y * (width + 1));
    const predict = filters[row[0]];
    for (let x = 0; x < width; x++) {
      levels[y * width + x] = row[x + 1] + predict(level(x - 1, y), level(x, y - 1), level(x - 1, y - 1));
    }
  }
  return { data: new Float32Array(levels).map((level) => level / 255), width, height, channels: 1 };
}

/** PNG's five predictors, by their numbers. */
const filters: ((left: number, above: number, corner: number) => number)[] = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  (left, above, corner) => {
    const miss = (guess: number) => Math.abs(left + above - corner - guess);
    if (miss(left) <= miss(above) && miss(left) <= miss(corner)) return left;
    return miss(above) <= miss(corner) ? above : corner;
  },
];
