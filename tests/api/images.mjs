// Seeded test images, and how far apart two of them are.

/** Uniform numbers in (0, 1) from the Lehmer generator. */
export function random(seed) {
  let state = (seed * 2654435761) % 2147483647 || 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** A standard normal number from two of `next`'s uniform ones, by the Box-Muller transform. */
export const normalFrom = (next) => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next());

/** A grey image whose value at each place is `pixel(x, y)`. */
export function greyImage(width, height, pixel) {
  const data = Float32Array.from({ length: width * height }, (_, at) =>
    pixel(at % width, Math.floor(at / width)),
  );
  return { data, width, height, channels: 1 };
}

/** A gentle gradient crossed by a sharp disc. */
export function scene(width, height, channels) {
  const data = Float32Array.from({ length: width * height * channels }, (_, index) => {
    const pixel = Math.floor(index / channels);
    const [x, y] = [(pixel % width) / width, Math.floor(pixel / width) / height];
    const inside = Math.hypot(x - 0.45, y - 0.55) < 0.3;
    return 0.25 + 0.2 * x + 0.05 * (index % channels) + (inside ? 0.2 : 0);
  });
  return { data, width, height, channels };
}

/** The image with white Gaussian noise of `sigma` on the 0-255 scale. */
export function addNoise(image, sigma, seed = 1) {
  const next = random(seed);
  return { ...image, data: image.data.map((value) => value + (sigma / 255) * normalFrom(next)) };
}

export const noisyScene = (width, height, channels) => addNoise(scene(width, height, channels), 20);

/** Plain grey, under noise of 3 on its left half and of 24 on its right. */
export function noisyOnTheRight(width, height) {
  const plain = greyImage(width, height, () => 0.5);
  const [faint, strong] = [3, 24].map((sigma) => addNoise(plain, sigma).data);
  return { ...plain, data: faint.map((value, index) => (index % width < width / 2 ? value : strong[index])) };
}

/** NaN if either image holds one, so that no comparison passes. */
export const largestDifference = (a, b) =>
  a.data.reduce((largest, value, index) => Math.max(largest, Math.abs(value - b.data[index])), 0);

export function psnr(a, b) {
  const squares = a.data.reduce((sum, value, index) => sum + (value - b.data[index]) ** 2, 0);
  return -10 * Math.log10(squares / a.data.length);
}
