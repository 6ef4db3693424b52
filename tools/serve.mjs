// A static server on the loopback address, for `npm start` and the tests.

import { resolve } from "node:path";
import { preview } from "vite";
import { root } from "./shell.mjs";

/**
 * Serves `folder` under the path `base`, on a free port unless one is given, and returns `{ url, close }`.
 * `intercept(request, response, next)` sees each request first.
 */
export async function serve({ folder = "dist", base = "/", port = 0, intercept } = {}) {
  const configurePreviewServer = ({ middlewares }) => void middlewares.use(intercept);
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    appType: "mpa",
    base,
    build: { outDir: resolve(root, folder) },
    preview: { host: "127.0.0.1", port, cors: true },
    plugins: intercept ? [{ name: "intercept", configurePreviewServer }] : [],
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
