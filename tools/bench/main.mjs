// `npm run bench -- --data <folder>`: measures the shipped wasm, and writes docs/benchmarks.md.
//   --only <section>   measure this one and keep the recorded results of the rest; may be repeated

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { root, run, stop } from "../shell.mjs";

/** Each is a module with `measure({ data })`, and `report(its results, everyone's)` unless it only feeds another. */
const sections = [
  "white-noise",
  "peer",
  "real-noise",
  "compression",
  "kinds",
  "blind",
  "restoring",
  "crops",
  "speed",
  "profile",
  "download",
  "scale",
  "likelihood",
  "priors",
  "csm",
  "completion",
];
const [page, record] = ["md", "json"].map((type) => resolve(root, `docs/benchmarks.${type}`));

const { values: options } = parseArgs({
  options: { data: { type: "string" }, only: { type: "string", multiple: true, default: sections } },
});
const data = options.data && resolve(process.env.INIT_CWD ?? ".", options.data);
if (!data || !existsSync(data))
  stop("Name the folder of data sets, as docs/training.md lays it out: npm run bench -- --data <folder>");
const unknown = options.only.find((name) => !sections.includes(name));
if (unknown) stop(`There is no section "${unknown}". The sections are ${sections.join(", ")}.`);

process.chdir(root);
run("node", "tools/build/main.mjs");
const modules = Object.fromEntries(
  await Promise.all(sections.map(async (name) => [name, await import(`./${name}.mjs`)])),
);
const results = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : {};
results.machine = `${cpus().length} cores of an ${cpus()[0].model.trim()}, with Node ${process.versions.node}`;

for (const name of options.only) {
  console.log(`Measuring ${name}`);
  results[name] = await modules[name].measure({ data });
  writeFileSync(
    record,
    `${JSON.stringify(results, (_, value) => (typeof value === "number" ? Number(value.toPrecision(6)) : value), 1)}\n`,
  );
}

const reports = sections
  .filter((name) => results[name] && modules[name].report)
  .map((name) => modules[name].report(results[name], results).trim());
const heading = `# Benchmarks

\`npm run bench -- --data <folder>\` measures the shipped wasm and writes this page; add \`--only <section>\` to repeat one
part. [Training and data](training.md) says where the data sets come from. Machine: ${results.machine}.

PSNR is in dB, of the result clipped to [0, 1], averaged over images. \`fast\` is the mixture alone, and \`best\` is the same followed by
the correction, so in colour the difference between them is what that network adds. In grey, \`best\` also filters groups of similar patches.`;
writeFileSync(page, `${[heading, ...reports].join("\n\n")}\n`);
console.log(`Wrote ${page}`);
