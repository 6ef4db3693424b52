/** What the reader does to a square picture: masks, with 1 where a pixel is hidden, and the kernel of a shake. */
import { clamp } from "../../common/clamp.ts";
import type { Kernel } from "../../engine/index.ts";
import { along, padSide, type Stroke } from "./strokes.ts";

/** A shake is drawn at this many times its size. */
export const shakeZoom = 8;

/** Hides about `share` of the pixels. A larger share hides the same ones and more. */
export function scatteredMask(side: number, share: number, seed: number): Uint8Array {
  // An integer hash, so that each pixel has a random number of its own whatever the share.
  const hash = (bits: number) => Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
  return new Uint8Array(side * side).map((_, pixel) =>
    Number(hash(hash(hash(seed) + hash(pixel))) >>> 0 < share * 2 ** 32),
  );
}

export function brushMask(side: number, strokes: readonly Stroke[]): Uint8Array {
  const mask = new Uint8Array(side * side);
  const scale = side / padSide;
  for (const stroke of strokes) {
    const radius = (scale * stroke.width) / 2;
    for (const point of along(stroke, stroke.width / 6)) {
      const [x, y] = point.map((place) => scale * place);
      for (let row = Math.max(0, Math.round(y - radius)); row < Math.min(side, y + radius - 0.5); row++) {
        const half = Math.sqrt(Math.max(0, radius ** 2 - (row + 0.5 - y) ** 2));
        const [from, to] = [x - half, x + half].map((end) => clamp(Math.round(end), 0, side));
        mask.fill(1, row * side + from, row * side + to);
      }
    }
  }
  return mask;
}

/** The words, over and over, in the device's own sans-serif font. */
export function textMask(side: number, words: string): Uint8Array {
  const context = new OffscreenCanvas(side, side).getContext("2d") as OffscreenCanvasRenderingContext2D;
  const fontSize = 20;
  const lineHeight = 25;
  context.font = `bold ${fontSize}px sans-serif`;
  const line = `${words}  `;
  const repeated = line.repeat(2 + side / context.measureText(line).width);
  for (let row = 0; row * lineHeight < side; row++) {
    // Each line starts at another place, so that the letters do not form columns.
    context.fillText(repeated, -((37 * row) % 60), fontSize + lineHeight * row);
  }
  const { data } = context.getImageData(0, 0, side, side);
  return new Uint8Array(side * side).map((_, pixel) => Number(data[4 * pixel + 3] > 127));
}

/** The blur kernel of a camera that moves along the stroke at a steady pace, centred on the stroke's bounding box. */
export function shakeKernel(stroke: Stroke): Kernel {
  // An odd side, with a border for the light that is shared between neighbouring pixels.
  const side = padSide / shakeZoom + 3;
  const places = [...along(stroke, shakeZoom / 4)];
  const [middleX, middleY] = [0, 1].map((axis) => {
    const ends = stroke.points.map((point) => point[axis]);
    return (Math.min(...ends) + Math.max(...ends)) / 2;
  });
  const data = new Float32Array(side * side);
  for (const [placeX, placeY] of places) {
    const [x, y] = [placeX - middleX, placeY - middleY].map((offset) => offset / shakeZoom + (side - 1) / 2);
    for (const row of [Math.floor(y), Math.floor(y) + 1]) {
      for (const column of [Math.floor(x), Math.floor(x) + 1]) {
        data[row * side + column] += ((1 - Math.abs(x - column)) * (1 - Math.abs(y - row))) / places.length;
      }
    }
  }
  return { data, width: side, height: side };
}
