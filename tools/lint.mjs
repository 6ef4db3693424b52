// `npm run lint`: formatting, lints and types. Takes the options of the build, whose glue tsc needs.
//   --built   skips the build

import { modules } from "./build/wasm.mjs";
import { wasmTarget } from "./setup.mjs";
import { run, tool } from "./shell.mjs";

const options = process.argv.slice(2);
if (!options.includes("--built")) run(process.execPath, "tools/build/main.mjs", "--package", ...options);
run(tool("biome"), "ci", "--error-on-warnings");
run("cargo", "fmt", "--all", "--check");

const clippy = (...targets) => run("cargo", "clippy", ...targets, "--", "--deny", "warnings");
clippy("--workspace", "--all-targets");
for (const { feature } of Object.values(modules)) {
  clippy("--lib", "--target", wasmTarget, "--no-default-features", "--features", feature);
}
run(tool("tsc"));
