// The npm package in build/package, and the generated modules that the site shares with it.

import { readFileSync, rmSync, statSync } from "node:fs";
import { basename, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "rolldown";
import { run, tool } from "../shell.mjs";
import { buildNotice } from "./notice.mjs";
import { filesIn, step, write } from "./step.mjs";
import { buildWasm, filesOf, modules } from "./wasm.mjs";

const names = Object.keys(modules);
const transform = { target: "es2022" };

/** The files that only the teaching figures use. `patchprior/denoise` brings every other. */
const isForTeaching = (file) => /\/(engine\.wasm|(csm|contours|.+-(8|16))\.safetensors)$/.test(file);

export async function buildPackage({ quick }) {
  // One module is optimised while the next compiles.
  await Promise.all(names.map((name) => buildWasm(name, { quick })));
  await buildNotice();
  writeAssetTables();
  for (const name of names) await bundleWorker(name);
  for (const platform of ["node", "browser"]) {
    const options = { platform, transform };
    await build({
      ...options,
      input: "www/engine/index.ts",
      output: { file: `build/package/${platform}.js` },
    });
    await build({
      ...options,
      input: "www/engine/denoiser.ts",
      resolve: { alias: { "#assets": resolve("build/generated/denoiser-assets.ts") } },
      output: { file: `build/package/denoise-${platform}.js` },
    });
  }
  if (quick) return;
  const types = "build/package/types";
  await step("types", { inputs: ["www/common", "www/engine", "build/generated"], outputs: [types] }, () => {
    rmSync(types, { recursive: true, force: true });
    run(tool("tsc"), "--project", "tools/build");
  });
}

/** `#assets`: a literal `new URL` for each file, which is the form that bundlers follow. */
function writeAssetTables() {
  const models = filesIn("www/models").filter((file) => file.endsWith(".safetensors"));
  const assets = [...names.flatMap(filesOf), ...models];
  const row = (file) => {
    // Valid from build/generated and, once bundled, from build/package.
    const url = `new URL("${relative("build/generated", file)}", import.meta.url)`;
    return `  "${basename(file, ".gz")}": { url: () => ${url}, size: ${statSync(file).size} },\n`;
  };
  const table = (files) =>
    `export const assets: Record<string, { url(): URL; size: number }> = {\n${files.map(row).join("")}};\n`;
  write("build/generated/assets.ts", table(assets));
  const denoiser = assets.filter((file) => !isForTeaching(file));
  write("build/generated/denoiser-assets.ts", table(denoiser));
  write("build/package/assets.json", JSON.stringify({ denoiser, all: assets }));
  // To stay small, the offline edition leaves out the 16x16 priors and the two modules that have a more general twin.
  const offline = assets.filter((file) => !/(-16\.safetensors|-(basic|relaxed)\.wasm)$/.test(file));
  write("build/generated/offline-assets.ts", table(offline.map(compressed)));
}

/** The path of a gzipped copy of a wasm file, a third of its size. No server compresses the offline edition. */
function compressed(file) {
  if (!file.endsWith(".wasm")) return file;
  const copy = `build/generated/${basename(file)}.gz`;
  write(copy, gzipSync(readFileSync(file)));
  return copy;
}

/** `#workers/<name>`: the text of one classic script, the only kind that starts everywhere. */
async function bundleWorker(name) {
  // The two builds of the codecs share a source, but each needs its own glue.
  const source = name.replace("-basic", "");
  const { output } = await build({
    input: `www/engine/workers/${source}.worker.ts`,
    resolve: { alias: { [`#wasm/${source}`]: resolve(`build/generated/${name}.js`) } },
    transform,
    write: false,
    output: { format: "iife", minify: true },
  });
  write(
    `build/generated/${name}-worker.ts`,
    `export const script: string = ${JSON.stringify(output[0].code)};\n`,
  );
}
