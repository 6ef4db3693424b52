// `npm run check-installs [pack] [git] [cargo] [vite7] [esbuild]`: installs the project outside its checkout, as a
// programmer would, and denoises a photo with each copy. It compiles everything afresh, so it is not part of `npm test`.
//   --tarball <file>   installs this package instead of running `npm pack`

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import * as currentVite from "vite";
import { noisyScene } from "../tests/api/images.mjs";
import { encodePng } from "../tests/api/png.mjs";
import { chromiumPath } from "./browsers.mjs";
import { filesIn } from "./build/step.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

const { values: options, positionals: chosen } = parseArgs({
  options: { tarball: { type: "string" } },
  allowPositionals: true,
});

const noisy = encodePng(noisyScene(256, 256, 3));

/** Noise does not compress, so a PNG that was cleaned is far smaller. */
const assertCleaned = (size) =>
  assert.ok(size > 0 && size < 0.7 * noisy.length, `${size} of ${noisy.length} bytes`);

const runIn = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

const app = {
  "package.json": `{ "type": "module", "private": true }`,
  "node.mjs": `
    import { readFileSync } from "node:fs";
    import { denoiseFile } from "patchprior";
    console.log((await denoiseFile(readFileSync("public/noisy.png"))).length);`,
  "index.html": `<script type="module" src="./main.ts"></script>`,
  "main.ts": `
    import { denoiseFile, loadCsm, loadPrior } from "patchprior";
    const noisy = new Uint8Array(await (await fetch("noisy.png")).arrayBuffer());
    const clean: Uint8Array = await denoiseFile(noisy, { quality: "fast" });
    const patches: Float32Array = await (await loadPrior("gmm-8")).sample(1);
    const { z } = await (await (await loadCsm()).chain(new Float32Array(576))).sweep();
    // @ts-expect-error The types must be real ones.
    () => denoiseFile(noisy, { quality: "great" });
    console.log("size", patches.length === 64 && z > 0 ? clean.length : 0);`,
};

/** A page that needs only the denoiser. With `?folder` in its address, it says where the assets are. */
const denoiserApp = {
  "package.json": app["package.json"],
  "index.html": `<script type="module" src="./main.js"></script>`,
  "main.js": `
    import { denoiseFile, setAssetFolder } from "patchprior/denoise";
    if (location.search === "?folder") setAssetFolder("/patchprior/");
    const noisy = await (await fetch("noisy.png")).blob();
    await denoiseFile(noisy).then(({ length }) => console.log("size", length), ({ message }) => console.log("error", message));`,
};

function install(folder, files, ...packages) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  runIn(folder, "npm", "install", "--no-audit", "--no-fund", ...packages);
}

function packInto(folder) {
  if (options.tarball) return resolve(options.tarball);
  return join(folder, runIn(root, "npm", "pack", "--pack-destination", folder).split("\n").at(-1));
}

async function checkPackage(folder, source) {
  install(folder, app, source);
  for (const file of filesIn(join(folder, "node_modules/patchprior"))) {
    for (const path of [root, `${homedir()}/`])
      assert.ok(!readFileSync(file).includes(path), `${file} names ${path}`);
  }
  assertCleaned(Number(runIn(folder, process.execPath, "node.mjs")));
  const strict = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
  runIn(folder, join(root, "node_modules/.bin/tsc"), ...strict, "main.ts");

  const config = { root: folder, configFile: false, logLevel: "warn" };
  await currentVite.build(config);
  const built = await serve({ folder: join(folder, "dist") });
  await checkInBrowser(built.url).finally(built.close);
  await checkDevelopmentServer(currentVite, config, checkInBrowser);
}

async function checkDevelopmentServer(vite, config, check) {
  const server = await (await vite.createServer(config)).listen();
  await check(server.resolvedUrls.local[0]).finally(() => server.close());
}

/** The line that the page at `url` prints: "size" and a number, or "error" and a message. */
async function reportOf(url) {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage();
    page.on("pageerror", console.error);
    const report = page.waitForEvent("console", (message) => /^(size|error) /.test(message.text()));
    await page.goto(url);
    return (await report).text();
  } finally {
    await browser.close();
  }
}

async function checkInBrowser(url) {
  const report = await reportOf(url);
  assert.match(report, /^size/);
  assertCleaned(Number(report.split(" ")[1]));
}

/** Vite 7's development server moves the package away from its assets. Its build must take only the denoiser's. */
async function checkVite7(folder) {
  install(folder, denoiserApp, packInto(folder), "vite@7");
  const vite = await import(pathToFileURL(join(folder, "node_modules/vite/dist/node/index.js")));
  const config = { root: folder, configFile: false, logLevel: "error", build: { target: "es2022" } };
  const explainsTheFix = async (url) => assert.match(await reportOf(url), /optimizeDeps: { exclude/);
  await checkDevelopmentServer(vite, config, explainsTheFix);
  const fixed = { ...config, optimizeDeps: { exclude: ["patchprior"] } };
  await checkDevelopmentServer(vite, fixed, checkInBrowser);

  await vite.build(config);
  const emitted = filesIn(join(folder, "dist/assets")).join();
  assert.match(emitted, /denoiser.*\.wasm/);
  assert.doesNotMatch(emitted, /engine|gmm|csm/);
}

const checks = {
  pack: (folder) => checkPackage(folder, packInto(folder)),
  vite7: checkVite7,
  // esbuild does not follow `new URL` to a file, so the assets must be copied.
  async esbuild(folder) {
    install(folder, denoiserApp, packInto(folder), "esbuild");
    const flags = ["--bundle", "--format=esm", "--outdir=public", "--log-level=error"];
    runIn(folder, "npx", "esbuild", "main.js", ...flags);
    runIn(folder, "npx", "patchprior-assets", "public/patchprior");
    writeFileSync(join(folder, "public/index.html"), denoiserApp["index.html"]);
    const { url, close } = await serve({ folder: join(folder, "public") });
    try {
      assert.match(await reportOf(url), /npx patchprior-assets.*setAssetFolder/);
      await checkInBrowser(`${url}?folder`);
    } finally {
      await close();
    }
  },
  // This installs the last commit, not the working tree.
  git: (folder) =>
    checkPackage(folder, `git+${pathToFileURL(root)}#${runIn(root, "git", "rev-parse", "HEAD")}`),
  cargo(folder) {
    runIn(root, "cargo", "install", "--locked", "--path", ".", "--root", folder);
    runIn(folder, join(folder, "bin/patchprior"), "denoise", "public/noisy.png", "--output", "clean.png");
    assertCleaned(readFileSync(join(folder, "clean.png")).length);
  },
};

for (const name of chosen.length > 0 ? chosen : Object.keys(checks)) {
  const folder = mkdtempSync(join(tmpdir(), "patchprior-"));
  mkdirSync(join(folder, "public"));
  writeFileSync(join(folder, "public/noisy.png"), noisy);
  await checks[name](folder);
  rmSync(folder, { recursive: true });
  console.log(`${name}: it denoises a photo.`);
}
