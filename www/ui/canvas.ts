/** Turning values into pixels, and putting pixels on a canvas. */
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";

/** The values drawn as black and as white, or "each" to stretch every patch about zero. */
export type GreyScale = readonly [black: number, white: number] | "each";

/** Grey values as pixels, `width` to a row. */
export function greyImage(values: Float32Array, width: number, scale: GreyScale): ImageData {
  const [black, white] = scale === "each" ? symmetricScale(values) : scale;
  const image = new ImageData(width, values.length / width);
  const { data } = image;
  const gain = 255 / (white - black);
  for (let index = 0; index < values.length; index++) {
    data[4 * index] = data[4 * index + 1] = data[4 * index + 2] = gain * (values[index] - black);
    data[4 * index + 3] = 255;
  }
  return image;
}

/** The narrowest scale that holds the values with zero at mid grey. It is never empty, even if they are all zero. */
function symmetricScale(values: Float32Array): [number, number] {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-12);
  return [-largest, largest];
}

/** A grey photo as pixels. */
export function photoImage({ data, width }: { data: Float32Array; width: number }): ImageData {
  return greyImage(data, width, [0, 1]);
}

/** Makes the canvas show exactly this image. */
export function paint(canvas: HTMLCanvasElement, image: ImageData) {
  if (canvas.width !== image.width) canvas.width = image.width;
  if (canvas.height !== image.height) canvas.height = image.height;
  // The hint keeps hundreds of tiny canvases off the GPU, where each would be a layer of its own.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
}

/** Binds a canvas in a template to an image. */
export function painted(image: ImageData) {
  return guard([image], () => ref((canvas) => canvas && paint(canvas as HTMLCanvasElement, image)));
}
