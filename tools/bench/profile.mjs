// Where a job's time goes, its speed in Node against FFDNet's, and the command line's against that.

import { mkdirSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { denoise, denoiseFile } from "patchprior";
import { encodePng } from "../../tests/api/png.mjs";
import { run } from "../shell.mjs";
import { bareDenoiser } from "./bare.mjs";
import { filesIn, readImage } from "./data.mjs";
import { fixed, table } from "./markdown.mjs";
import { loadFfdnet } from "./peer.mjs";
import { median, milliseconds, sum } from "./statistics.mjs";

const side = 1024;

/** A sample counts for the innermost of these on its stack. */
const stages = {
  "The noise field": /denoise::noise::|denoise::impulses|denoiser_estimate/,
  "The mixture, luma": /passes::luma/,
  "The mixture, chroma": /passes::chroma/,
  "The correction": /passes::correction/,
};
const rest = "Scales and copying";

function crop({ data, width }, index) {
  const [left, top] = [(index * 317) % 2600, (index * 211) % 1400];
  const pixels = new Float32Array(3 * side * side);
  for (let y = 0; y < side; y++) {
    const start = 3 * ((top + y) * width + left);
    pixels.set(data.subarray(start, start + 3 * side), 3 * y * side);
  }
  return { data: pixels, width: side, height: side, channels: 3 };
}

async function sharesOf(work) {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  work();
  const { nodes } = (await session.post("Profiler.stop")).profile;
  session.disconnect();

  const [byId, hits] = [new Map(nodes.map((node) => [node.id, node])), {}];
  const visit = ({ callFrame, hitCount, children = [] }, outer) => {
    const stage = Object.keys(stages).find((name) => stages[name].test(callFrame.functionName)) ?? outer;
    hits[stage] = (hits[stage] ?? 0) + hitCount;
    for (const id of children) visit(byId.get(id), stage);
  };
  visit(nodes[0], rest);
  const total = sum(Object.values(hits));
  return Object.fromEntries(Object.entries(hits).map(([stage, count]) => [stage, count / total]));
}

/** The same file through the package and through the command line, each on one thread. */
async function raceCommandLine(photo, quality) {
  const [folder, bytes] = ["build/bench", encodePng(photo)];
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/noisy.png`, bytes);
  const files = [`${folder}/noisy.png`, "-o", `${folder}/clean.jpg`, "--overwrite"];
  const command = ["target/release/patchprior", "--threads", "1", "denoise", "--quality", quality, ...files];
  const times = { wasm: [], native: [] };
  for (let round = 0; round < 3; round++) {
    times.wasm.push(await milliseconds(() => denoiseFile(bytes, { quality, workers: 1, format: "jpeg" })));
    times.native.push(await milliseconds(() => run(...command)));
  }
  return { wasm: median(times.wasm), native: median(times.native) };
}

export async function measure({ data }) {
  run("cargo", "build", "--release", "--quiet");
  const shot = readImage(filesIn(data, "real-noise/full-frame").find((path) => /_real\.\w+$/i.test(path)));
  const crops = Array.from({ length: 7 }, (_, index) => crop(shot, index));
  const [bare, ffdnet, results] = [await bareDenoiser(), await loadFfdnet(data), {}];
  for (const [quality, photos] of Object.entries({ fast: crops, best: crops.slice(0, 3) })) {
    const times = [];
    // The first run of each waits for the optimising compiler.
    for (const photo of [crops[0], ...photos])
      times.push(await milliseconds(() => denoise(photo, { quality, workers: 1 })));
    bare(crops[0], quality);
    const shares = await sharesOf(() => photos.map((photo) => bare(photo, quality)));
    results[quality] = {
      time: median(times.slice(1)),
      shares,
      file: await raceCommandLine(crops[0], quality),
    };
  }
  const small = { data: crops[0].data.slice(0, 3 * 128 * 128), width: 128, height: 128, channels: 3 };
  for (let run = 0; run < 3; run++) await ffdnet(small, 10);
  return { ...results, ffdnet: await milliseconds(() => ffdnet(crops[0], 10)) };
}

export function report({ fast, best, ffdnet }) {
  const percent = (share) => (share ? `${Math.round(100 * share)}%` : "");
  const rows = [...Object.keys(stages), rest].map((stage) => [
    stage,
    percent(fast.shares[stage]),
    percent(best.shares[stage]),
  ]);
  const against = ({ time }) =>
    `${fixed(time / 1000)} seconds, or ${(ffdnet / time).toFixed(1)} times FFDNet's speed`;
  const native = ({ file }) =>
    `${fixed(file.native / 1000)} seconds, or ${(file.wasm / file.native).toFixed(1)} times as fast`;
  return `In Node, which has no relaxed SIMD before version 21, \`fast\` takes ${against(fast)}, and \`best\` ${against(best)}.
From a PNG to a JPEG on one thread, and against \`denoiseFile\` in Node, the command line takes ${native(fast)},
at \`fast\`, and ${native(best)}, at \`best\`. V8's profiler divides the time in Node as follows.

${table(["Stage", "`fast`", "`best`"], rows)}`;
}
