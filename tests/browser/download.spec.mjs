// The denoiser's page downloads only what the photo and the settings in hand need.

import { expect, test } from "@playwright/test";
import { serve } from "../../tools/serve.mjs";

const gif = Buffer.from("R0lGODlhBAACAPAAAAoUHshkMiH5BAAAAAAALAAAAAAEAAIAAAIDRI5RADs=", "base64");

/** A list that grows by the name, without its hash, of each wasm module and model that the page asks for. */
function watchDownloads(page) {
  const names = [];
  page.on("request", (request) => {
    const [, name, type] = request.url().match(/([^/]+?)(?:-[\w-]{8})?\.(wasm|safetensors)$/) ?? [];
    if (name) names.push(`${name}.${type}`);
  });
  return names;
}

test("the page's first result needs two modules and two models", async ({ page }) => {
  const names = watchDownloads(page);
  await page.goto("./");
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await saved;
  expect(names.sort()).toEqual([
    "denoiser-relaxed.wasm",
    "noise.safetensors",
    "photo-basic.wasm",
    "photo.safetensors",
  ]);
});

test("the rarer codecs and the correction come when they are needed, and again after a failure", async ({
  page,
}) => {
  const server = await serve({ folder: "." });
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${server.url}blank`);
  const attempt = (options) =>
    page.evaluate(
      async ([bytes, options]) => {
        const { denoiseFile } = await import("./build/package/browser.js");
        return denoiseFile(Uint8Array.from(bytes), { sigma: 10, ...options }).then(
          () => "saved",
          (error) => error.code,
        );
      },
      [[...gif], options],
    );
  const names = watchDownloads(page);
  for (const [file, options] of [
    ["photo.wasm", { format: "tiff" }],
    ["correction-general.safetensors", { quality: "best" }],
  ]) {
    expect(names).not.toContain(file);
    await page.route(`**/${file}`, (route) => route.abort());
    expect(await attempt(options)).toBe("download");
    await page.unroute(`**/${file}`);
    expect(await attempt(options)).toBe("saved");
  }
  expect(names).not.toContain("engine.wasm");
  await server.close();
});
