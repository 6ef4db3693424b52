// Running other programs from the root of the repository. Needs nothing installed.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");

// A shell that was open while rustup was installed does not have cargo on its path yet.
const env = { ...process.env, PATH: [process.env.PATH, join(cargoHome, "bin")].join(delimiter) };

/** Ends the program with a sentence instead of a stack trace. */
export function stop(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/** Runs a program in the open, and stops if it fails. */
export function run(program, ...args) {
  const { status } = spawnSync(program, args, { cwd: root, env, stdio: "inherit" });
  if (status !== 0) stop(`This command failed: ${[program, ...args].join(" ")}`);
}

/** Runs a program that an npm package provides. */
export const runTool = (name, ...args) => run(join(root, "node_modules/.bin", name), ...args);

/** What a program prints, or undefined if it is missing or fails. */
export function output(program, ...args) {
  const { status, stdout } = spawnSync(program, args, {
    cwd: root,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  return status === 0 ? stdout.trim() : undefined;
}
