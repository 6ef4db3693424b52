// The denoiser's speed in Chromium, against FFDNet's in the same page.

import { readFileSync } from "node:fs";
import { withPage } from "./browser.mjs";
import { filesIn } from "./data.mjs";
import { largePhoto } from "./large-photo.mjs";
import { fixed, table } from "./markdown.mjs";
import { installRuntime, modelPath, runtimeFolder } from "./peer.mjs";

const side = 1024;
const view = { x: 1360, y: 1100, width: 1280, height: 800 };

/** Runs in the page, and returns milliseconds. */
async function race({ side, view, runtimeFolder }) {
  const { denoise, openPhoto } = await import("/build/package/browser.js");
  const { median, milliseconds } = await import("/tools/bench/statistics.mjs");
  const { openFfdnet } = await import("/tools/bench/ffdnet.mjs");
  const bytes = async (name) => new Uint8Array(await (await fetch(`/input/${name}`)).arrayBuffer());

  const frame = await openPhoto(await bytes("frame"));
  let crops = 0;
  // Each crop is a new photo to the denoiser, with a noise estimate of its own.
  const newPhoto = async (size = side) => {
    const place = { x: (crops * 317) % 2600, y: (crops++ * 211) % 1400, scale: 1, width: size, height: size };
    return { data: await frame.crop(place, 3), width: size, height: size, channels: 3 };
  };
  const timed = async (runs, work) => {
    const times = [];
    while (times.length < runs) times.push(await milliseconds(work.bind(null, await newPhoto())));
    return median(times);
  };
  const ours = (options) => (photo) => denoise(photo, options);

  const times = { first: await timed(1, ours({ workers: 1 })), fast: await timed(7, ours({ workers: 1 })) };
  await timed(2, ours({ workers: 2 }));
  // Both counts get the same crop, one after the other, since crops differ and so does the machine's pace.
  const speedUps = [];
  while (speedUps.length < 15) {
    const photo = await newPhoto();
    const [one, two] = [
      await milliseconds(() => denoise(photo, { workers: 1 })),
      await milliseconds(() => denoise(photo, { workers: 2 })),
    ];
    speedUps.push(one / two);
  }
  times.speedUp = median(speedUps);
  times.best = await timed(3, ours({ workers: 1, quality: "best" }));
  const ffdnet = await openFfdnet(
    await import(`/${runtimeFolder}/dist/ort.wasm.min.mjs`),
    await bytes("ffdnet"),
  );
  for (let run = 0; run < 3; run++) await ffdnet(await newPhoto(128), 10);
  times.ffdnet = await timed(1, (photo) => ffdnet(photo, 10));

  const large = await openPhoto(await bytes("large"));
  const start = performance.now();
  large.addEventListener("change", ({ detail: { x, y, width, height } }) => {
    const isVisible =
      x < view.x + view.width && view.x < x + width && y < view.y + view.height && view.y < y + height;
    if (isVisible) times.visible = performance.now() - start;
  });
  large.look(view);
  times.whole = await milliseconds(() => large.denoise());
  return times;
}

export async function measure({ data }) {
  installRuntime();
  const inputs = {
    frame: readFileSync(filesIn(data, "real-noise/full-frame").find((path) => /_real\.\w+$/i.test(path))),
    ffdnet: readFileSync(modelPath(data)),
    large: Buffer.from(largePhoto({ width: 4000, height: 3000, format: "jpeg" })),
  };
  return withPage(".", async (page, url) => {
    await page.route("**/input/*", (route) =>
      route.fulfill({ body: inputs[route.request().url().split("/").pop()] }),
    );
    await page.goto(`${url}package.json`);
    const times = await page.evaluate(race, { side, view, runtimeFolder });
    return {
      ...times,
      chromium: page.context().browser().version(),
    };
  });
}

export function report({ first, fast, best, ffdnet, speedUp, visible, whole, chromium }) {
  const seconds = (time) => fixed(time / 1000);
  const times = (ratio) => ratio.toFixed(1);
  const rows = [
    ["FFDNet, in onnxruntime-web 1.31", seconds(ffdnet), "1"],
    ["`fast`", seconds(fast), times(ffdnet / fast)],
    [
      "`fast`, the page's first photo: also starts the worker and loads the wasm and models",
      seconds(first),
      times(ffdnet / first),
    ],
    ["`best`", seconds(best), times(ffdnet / best)],
  ];
  return `## Speed

One worker in Chromium ${chromium}, on ${side}x${side} colour crops of PolyU's full frame. Every run has a new crop, and includes
the noise estimate and all preparation. \`fast\` is the median of 7 runs, and \`best\` of 3.

${table(["Denoiser", "Seconds", "Times FFDNet's speed"], rows)}

- Two workers are ${fixed(speedUp)} times as fast as one, as the median of 15 crops. One worker takes such a crop as a single tile.
- On a 12-megapixel photo, a ${view.width}x${view.height} view is clean after ${seconds(visible)} of ${seconds(whole)} seconds: ${Math.round((100 * visible) / whole)}% of the job.`;
}
