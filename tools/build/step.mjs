// Skipping the steps of the build whose inputs have not changed.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Every file at or under `path`, in a fixed order. */
export function filesIn(path) {
  if (!existsSync(path)) return [];
  if (statSync(path).isFile()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** A hash of the names and contents of all the files at or under `paths`. */
export function fingerprint(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

export function write(file, contents) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, contents);
}

/** Runs `action`, unless it last ran on the same inputs in the same variant and its outputs are as it left them. */
export async function step(name, { inputs, outputs, variant = "" }, action) {
  const stamp = `build/stamps/${name.replaceAll(" ", "-")}`;
  const before = variant + fingerprint(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === before + fingerprint(outputs)) return;
  console.error(`Building ${name}`);
  rmSync(stamp, { force: true });
  await action();
  write(stamp, before + fingerprint(outputs));
}
