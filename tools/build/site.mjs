// The static site in dist/: the pages, the script that other sites embed, and the two ways to work offline.

import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build as bundle } from "rolldown";
import { build, mergeConfig } from "vite";
import { formulas } from "./formulas.mjs";
import { noticeFile } from "./notice.mjs";
import { pagesPlugin, sitePages } from "./pages.mjs";
import { filesIn, fingerprint, step, write } from "./step.mjs";

/** The scripts that other sites name. Every other script is named by its content. */
const publicScripts = {
  [resolve("www/demos/index.ts")]: "patchprior.js",
  [resolve("www/demos/kit.ts")]: "kit.js",
};
const framePage = resolve("www/pages/frame.html");
const offlinePage = resolve("www/pages/offline.html");
const pages = sitePages();

const common = {
  configFile: false,
  logLevel: "warn",
  root: "www/pages",
  base: "./",
  plugins: [formulas(), pagesPlugin(pages)],
  build: {
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
  },
};

export async function buildSite({ quick }) {
  const inputs = ["www", "build/generated", "build/package", "tools/build", "package-lock.json"];
  const variant = `${quick ? "quick" : "release"} ${process.env.PATCHPRIOR_ADDRESS ?? ""}`;
  await step("site", { inputs, outputs: ["dist"], variant }, async () => {
    await buildPages();
    // Vite has written the licences of the npm packages that it bundled.
    write("dist/NOTICE.txt", `${readFileSync(noticeFile)}\n${readFileSync("dist/NOTICE.txt")}`);
    await buildServiceWorker();
    if (!quick) await buildOfflineEdition();
  });
}

async function buildPages() {
  const rolldownOptions = {
    input: [...Object.keys(publicScripts), ...pages.keys(), framePage],
    preserveEntrySignatures: "exports-only",
    output: {
      entryFileNames: ({ facadeModuleId }) => publicScripts[facadeModuleId] ?? "assets/[name]-[hash].js",
    },
    // A figure imports the whole API, but should download only the parts that it calls.
    treeshake: { moduleSideEffects: (file) => !file.includes("/www/engine/") },
  };
  await build(
    mergeConfig(common, {
      build: {
        outDir: resolve("dist"),
        emptyOutDir: true,
        assetsInlineLimit: 0,
        license: { fileName: "NOTICE.txt" },
        rolldownOptions,
      },
    }),
  );
}

async function buildServiceWorker() {
  const files = filesIn("dist").map((file) => relative("dist", file));
  // The 16x16 priors outweigh all the rest, so they are kept only once they have been asked for.
  const essential = files.filter((file) => !/-16-[\w-]+\.safetensors$/.test(file));
  await bundle({
    input: "www/pages/service-worker.ts",
    transform: { define: { SITE: JSON.stringify({ version: fingerprint(["dist"]), files, essential }) } },
    output: { file: "dist/service-worker.js", format: "iife", minify: true },
  });
}

/** One HTML file with the script, the styles, the wasm, the models and the photos inside it. */
async function buildOfflineEdition() {
  const { output } = await build(
    mergeConfig(common, {
      resolve: { conditions: ["offline", "browser", "production"] },
      build: {
        write: false,
        assetsInlineLimit: () => true,
        chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
        rolldownOptions: { input: offlinePage, output: { codeSplitting: false } },
      },
    }),
  );
  const [page, script, styles] = [".html", ".js", ".css"].map((extension) => {
    const file = output.find(({ fileName }) => fileName.endsWith(extension));
    return file.code ?? file.source;
  });
  // "</script" or "<!--" in the script would change where the HTML parser thinks that it ends.
  const inline = script.replace(/<(?=\/script|!--)/gi, "\\x3C");
  const html = page
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${styles}</style>`)
    .replace(/<script type="module"[^>]*><\/script>/, () => `<script type="module">${inline}</script>`);
  write("dist/patchprior-offline.html", html);
}
