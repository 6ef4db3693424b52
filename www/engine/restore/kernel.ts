// A known blur.

import { check, copyOf, type Rule, whole } from "../checks.ts";
import { checkImage, type Image } from "../denoise/image.ts";
import { sharedServices } from "../workers/engines.ts";

/** What a point of light at its centre becomes. Both sides are odd and at most 127, and the weights sum to 1. */
export interface Kernel {
  data: Float32Array;
  width: number;
  height: number;
}

export const kernelRule: Rule = [(value) => value instanceof Object, "{ data, width, height }"];

const side: Rule = [(value) => whole[0](value) && (value as number) < 2 ** 15, "an odd number of pixels"];

/** A checked copy, as the engine takes it. Rust checks the shape and the weights. */
export function unpackKernel(kernel: Kernel): [Float32Array, number, number] {
  check("The kernel", kernel, kernelRule);
  check("The kernel's width", kernel.width, side);
  check("The kernel's height", kernel.height, side);
  return [copyOf("The kernel's data", kernel.data), kernel.width, kernel.height];
}

/** The image convolved with the kernel. It is mirrored at its edges for that. */
export async function addBlur(image: Image, kernel: Kernel): Promise<Image> {
  checkImage(image);
  const { width, height, channels } = image;
  const job = [copyOf("The image's data", image.data), width, height, ...unpackKernel(kernel)] as const;
  return { data: await sharedServices.addBlur(...job), width, height, channels };
}
