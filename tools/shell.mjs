// Running other programs from the root of the repository. Needs nothing installed.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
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

/** Runs a program with its output on the terminal, and stops if it fails. */
export function run(program, ...args) {
  const { status } = spawnSync(program, args, { cwd: root, env, stdio: "inherit" });
  if (status !== 0) stop(`This command failed: ${[program, ...args].join(" ")}`);
}

/** Starts a program without blocking, and resolves with whether it succeeded. */
export async function succeeds(program, ...args) {
  const [status] = await once(spawn(program, args, { cwd: root, env, stdio: "inherit" }), "exit");
  return status === 0;
}

/** A program that an npm package provides. */
export const tool = (name) => join(root, "node_modules/.bin", name);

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
