// `npm run check-installs [pack] [git] [cargo]`: installs the project outside its checkout, as a programmer
// would, and denoises a photo with each copy. It compiles everything afresh, so it is not part of `npm test`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { build, createServer } from "vite";
import { noisyScene } from "../tests/api/images.mjs";
import { encodePng } from "../tests/api/png.mjs";
import { chromiumPath } from "./browsers.mjs";
import { filesIn } from "./build/step.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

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

async function checkPackage(folder, source) {
  for (const [name, text] of Object.entries(app)) writeFileSync(join(folder, name), text);
  runIn(folder, "npm", "install", "--no-audit", "--no-fund", source);
  for (const file of filesIn(join(folder, "node_modules/patchprior"))) {
    for (const path of [root, `${homedir()}/`])
      assert.ok(!readFileSync(file).includes(path), `${file} names ${path}`);
  }
  assertCleaned(Number(runIn(folder, process.execPath, "node.mjs")));
  const strict = ["--noEmit", "--strict", "--target", "es2022", "--module", "nodenext"];
  runIn(folder, join(root, "node_modules/.bin/tsc"), ...strict, "main.ts");

  const config = { root: folder, configFile: false, logLevel: "warn" };
  await build(config);
  const built = await serve({ folder: join(folder, "dist") });
  await checkInBrowser(built.url).finally(built.close);
  const development = await (await createServer(config)).listen();
  await checkInBrowser(development.resolvedUrls.local[0]).finally(() => development.close());
}

async function checkInBrowser(url) {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage();
    page.on("pageerror", console.error);
    const report = page.waitForEvent("console", (message) => message.text().startsWith("size"));
    await page.goto(url);
    assertCleaned(Number((await report).text().split(" ")[1]));
  } finally {
    await browser.close();
  }
}

const checks = {
  async pack(folder) {
    const printed = runIn(root, "npm", "pack", "--pack-destination", folder);
    await checkPackage(folder, `./${printed.split("\n").at(-1)}`);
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

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(checks)) {
  const folder = mkdtempSync(join(tmpdir(), "patchprior-"));
  mkdirSync(join(folder, "public"));
  writeFileSync(join(folder, "public/noisy.png"), noisy);
  await checks[name](folder);
  rmSync(folder, { recursive: true });
  console.log(`Installed by ${name}, it denoises a photo.`);
}
