// The static site in dist/: the pages, and beside them the script that other sites embed.

import { copyFileSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "vite";
import { formulas } from "./formulas.mjs";
import { filesIn } from "./step.mjs";

export async function buildSite() {
  const pages = filesIn("www/pages").filter((file) => file.endsWith(".html"));
  const embed = resolve("www/demos/index.ts");
  if (!existsSync(embed)) return;
  await build({
    configFile: false,
    logLevel: "warn",
    root: "www/pages",
    base: "./",
    plugins: [formulas()],
    build: {
      outDir: resolve("dist"),
      emptyOutDir: true,
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      rolldownOptions: {
        input: [embed, ...pages.map((page) => resolve(page))],
        output: {
          entryFileNames: (chunk) =>
            chunk.facadeModuleId === embed ? "patchprior.js" : "assets/[name]-[hash].js",
        },
      },
    },
  });
  if (existsSync("www/models/NOTICE.md")) copyFileSync("www/models/NOTICE.md", "dist/NOTICE.md");
}
