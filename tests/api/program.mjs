import { execFileSync } from "node:child_process";

/** What a program that imports "patchprior" prints, in a Node process of its own. */
export function runProgram(program, ...flags) {
  const options = { cwd: new URL(".", import.meta.url), encoding: "utf8", timeout: 120_000 };
  return execFileSync(process.execPath, [...flags, "--input-type=module", "--eval", program], options);
}
