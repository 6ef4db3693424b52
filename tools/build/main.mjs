// `npm run build`: the npm package in build/package, and the site in dist/.
//   --quick     for development: the dev profile, and no wasm-opt, types or offline edition
//   --package   the npm package alone

import { parseArgs } from "node:util";
import { setUp } from "../setup.mjs";

const { values: options } = parseArgs({
  options: { quick: { type: "boolean" }, package: { type: "boolean" } },
});

setUp();
// These import npm packages, which may only just have been installed.
const { buildPackage } = await import("./package.mjs");
await buildPackage(options);
if (!options.package) {
  const { buildSite } = await import("./site.mjs");
  await buildSite(options);
}
