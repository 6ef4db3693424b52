// The neural peer: FFDNet (Zhang, Zuo and Zhang 2018) in onnxruntime-web. Runs in Node and in a page.

/** Resolves to a function that denoises a colour image of even size, for a sigma on the 0-255 scale. */
export async function openFfdnet(runtime, model) {
  runtime.env.wasm.numThreads = 1;
  const session = await runtime.InferenceSession.create(model);
  return async (image, sigma) => {
    const { data, width, height } = image;
    const planeSize = (width * height) / 4;
    // The network takes each place in a 2x2 block of each channel as a plane, and a last plane of sigma.
    const place = (index) => {
      const [x, y] = [Math.floor(index / 3) % width, Math.floor(index / 3 / width)];
      return (4 * (index % 3) + 2 * (x % 2) + (y % 2)) * planeSize + (y >> 1) * (width / 2) + (x >> 1);
    };
    const planes = new Float32Array(13 * planeSize).fill(sigma / 255);
    for (let index = 0; index < data.length; index++) planes[place(index)] = data[index];
    const outputs = await session.run({
      x: new runtime.Tensor("float32", planes, [1, 13, height / 2, width / 2]),
    });
    const clean = Object.values(outputs)[0].data;
    return { ...image, data: data.map((_, index) => clean[place(index)]) };
  };
}
