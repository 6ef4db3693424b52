// The terms of everything that we ship: our code, the models and photos, and the crates inside the wasm.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { wasmTarget } from "../setup.mjs";
import { output } from "../shell.mjs";
import { filesIn, step, write } from "./step.mjs";

export const noticeFile = "build/package/NOTICE.txt";

const read = (file) => readFileSync(file, "utf8").trim();

export async function buildNotice() {
  const ours = ["LICENSE", ...filesIn("www").filter((file) => file.endsWith("NOTICE.md"))];
  const inputs = [...ours, "Cargo.lock", "tools/build/notice.mjs"];
  await step("notice", { inputs, outputs: [noticeFile] }, () => {
    const parts = [...ours.map(read), "# Crates in the WebAssembly", ...crateLicences()];
    write(noticeFile, `${parts.join("\n\n")}\n`);
  });
}

/** Each licence text once, under the crates that carry it. */
function crateLicences() {
  const features = ["--no-default-features", "--features", "engine,heic"];
  const linkedOnly = ["--target", wasmTarget, "--edges", "normal,no-proc-macro"];
  const tree = output("cargo", "tree", "--prefix", "none", ...linkedOnly, ...features);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const { packages } = JSON.parse(
    output("cargo", "metadata", "--format-version", "1", "--filter-platform", wasmTarget, ...features),
  );
  const carriers = new Map();
  for (const { name, version, license, source, repository, manifest_path } of packages) {
    if (!source || !linked.has(`${name} v${version}`)) continue;
    const text = licenceText(dirname(manifest_path)) || `The text of the licence is at ${repository}.`;
    carriers.set(text, [...(carriers.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  return [...carriers].map(([text, crates]) => `## ${crates.join(", ")}\n\n${text}`);
}

/** Where a crate offers the choice, we take MIT over Apache. */
function licenceText(folder) {
  const names = readdirSync(folder).filter((name) => /^(licen[cs]e|copying|notice)/i.test(name));
  const chosen = names.some((name) => /mit/i.test(name))
    ? names.filter((name) => !/apache/i.test(name))
    : names;
  return chosen
    .flatMap((name) => filesIn(join(folder, name)))
    .map(read)
    .join("\n\n");
}
