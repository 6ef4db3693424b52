// Every snippet of the manual that imports the package runs as it is written.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { after, test } from "node:test";
import { denoiseFile } from "patchprior";
import { filesIn } from "../../tools/build/step.mjs";
import { root } from "../../tools/shell.mjs";
import { noisyScene } from "./images.mjs";
import { encodePng } from "./png.mjs";

const cwd = mkdtempSync(join(tmpdir(), "patchprior-"));
after(() => rmSync(cwd, { recursive: true }));
mkdirSync(join(cwd, "node_modules"));
symlinkSync(root, join(cwd, "node_modules/patchprior"));
const noisy = await denoiseFile(encodePng(noisyScene(64, 48, 3)), { strength: 0, format: "jpeg" });
writeFileSync(join(cwd, "noisy.jpg"), noisy);

const pages = [join(root, "README.md"), join(root, "docs")]
  .flatMap(filesIn)
  .filter((file) => file.endsWith(".md"));
const snippets = pages.flatMap((page) =>
  [...readFileSync(page, "utf8").matchAll(/^```js\n(.*?)^```/gms)]
    .map(([, code]) => ({ page: relative(root, page), code }))
    .filter(({ code }) => code.includes('from "patchprior"')),
);
assert.ok(snippets.length >= 4);

for (const [index, { page, code }] of snippets.entries()) {
  test(`snippet ${index + 1}, in ${page}`, () => {
    const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", code], {
      cwd,
      encoding: "utf8",
    });
    // A comment of the form `// prints: text` is a promise.
    for (const [, promised] of code.matchAll(/\/\/ prints: (.+)/g)) {
      assert.ok(printed.split("\n").includes(promised), `"${promised}" is not in:\n${printed}`);
    }
  });
}
