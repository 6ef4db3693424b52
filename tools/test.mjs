// `npm test`: the Rust library, the npm API on the shipped wasm, then the site in real browsers.
// Takes the options of the build.

import { chromiumPath } from "./browsers.mjs";
import { filesIn } from "./build/step.mjs";
import { run, runTool, stop } from "./shell.mjs";

if (!chromiumPath)
  stop("The browser tests need Chromium or Chrome. Install one, or set $CHROMIUM to its path.");

run(process.execPath, "tools/build/main.mjs", ...process.argv.slice(2));
run("cargo", "test");
run(process.execPath, "--test", ...filesIn("tests/api").filter((file) => file.endsWith(".test.mjs")));
runTool("playwright", "test");
