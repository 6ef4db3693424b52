// `npm test`: the Rust library, the npm API on the shipped wasm, and the site in real browsers.
// Takes the options of the build.

import { chromiumPath } from "./browsers.mjs";
import { filesIn } from "./build/step.mjs";
import { run, stop, succeeds, tool } from "./shell.mjs";

if (!chromiumPath)
  stop("The browser tests need Chromium or Chrome. Install one, or set $CHROMIUM to its path.");

run(process.execPath, "tools/build/main.mjs", ...process.argv.slice(2));

const apiTests = filesIn("tests/api").filter((file) => file.endsWith(".test.mjs"));
// Compiling for Rust fills the time in which a browser only waits, and gives way to it.
const cargoTest = ["nice", "cargo", "test", "--quiet"];
const tracks = [
  { Rust: [...cargoTest, "--tests", "--no-fail-fast"], documentation: [...cargoTest, "--doc"] },
  {
    API: [process.execPath, "--test", "--test-reporter=spec", ...apiTests],
    browser: [tool("playwright"), "test"],
  },
];

const failed = [];
async function runInTurn(suites) {
  for (const [name, command] of Object.entries(suites)) if (!(await succeeds(...command))) failed.push(name);
}
await Promise.all(tracks.map(runInTurn));
if (failed.length > 0) stop(`These tests failed: ${failed.join(", ")}.`);
console.log("\nThe Rust, documentation, API and browser tests all passed.");
