// The npm API in Chromium: the faults that only a browser has, and the photo session.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { denoise } from "patchprior";
import { serve } from "../../tools/serve.mjs";
import { noisyScene } from "../api/images.mjs";
import { encodePng, readPng } from "../api/png.mjs";
import { watchRequests } from "./visitor.mjs";

const fixture = (name) => [...readFileSync(`tests/fixtures/${name}`)];
const gif = [...Buffer.from("R0lGODlhBAACAPAAAAoUHshkMiH5BAAAAAAALAAAAAAEAAIAAAIDRI5RADs=", "base64")];

let server;
test.beforeAll(async () => {
  server = await serve({ folder: "." });
});
test.afterAll(() => server.close());

/** Opens an empty page with the package as `patchprior`, and `attempt()`, which gives "clean" or a message. */
async function open(page) {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${server.url}blank`);
  await page.evaluate(async () => {
    window.patchprior = await import("./build/package/browser.js");
    const image = { data: new Float32Array(64 * 64).fill(0.5), width: 64, height: 64, channels: 1 };
    window.attempt = (options) =>
      patchprior.denoise(image, { sigma: 10, ...options }).then(
        ({ data }) => (Math.abs(data[0] - 0.5) < 0.01 ? "clean" : "wrong"),
        (error) => error.message,
      );
  });
}

test.beforeEach(({ page }) => open(page));

const attempt = (page, options) => page.evaluate((options) => attempt(options), options);

for (const [file, name] of [
  ["photo.safetensors", 'the model "photo"'],
  ["denoiser-relaxed.wasm", "the denoiser"],
]) {
  test(`a failed download of ${name} is named, and tried again next time`, async ({ page }) => {
    for (const [fault, reason] of [
      [(route) => route.abort(), "the connection failed"],
      [(route) => route.fulfill({ status: 503 }), "the server answered 503"],
      [(route) => route.fulfill({ body: "<h1>Log in to the wifi</h1>" }), "it arrived damaged"],
    ]) {
      await page.route(`**/${file}`, fault, { times: 1 });
      expect(await attempt(page)).toBe(
        `Could not download ${name}: ${reason}. Check your connection and try again.`,
      );
    }
    expect(await attempt(page)).toBe("clean");
  });
}

test("the rarer codecs and the correction come when they are needed, and again after a failure", async ({
  page,
}) => {
  const convert = ([bytes, options]) =>
    patchprior.denoiseFile(Uint8Array.from(bytes), { sigma: 10, ...options }).then(
      () => "saved",
      (error) => error.code,
    );
  const requests = watchRequests(page);
  for (const [file, options] of [
    ["/photo.wasm", { format: "tiff" }],
    ["/correction-colour.safetensors", { quality: "best" }],
  ]) {
    expect(requests.join()).not.toContain(file);
    await page.route(`**${file}`, (route) => route.abort());
    expect(await page.evaluate(convert, [gif, options])).toBe("download");
    await page.unroute(`**${file}`);
    expect(await page.evaluate(convert, [gif, options])).toBe("saved");
  }
  expect(requests.join()).not.toContain("/engine.wasm");
});

test("a browser without SIMD, or without WebAssembly, is told so", async ({ page }) => {
  for (const disable of ["WebAssembly.validate = () => false", "delete globalThis.WebAssembly"]) {
    await page.evaluate(disable);
    expect(await attempt(page)).toMatch(/cannot run WebAssembly with SIMD.*Update the browser/);
  }
});

test("best gives the same picture with relaxed SIMD, without it, and in Node", async ({ page }) => {
  const image = noisyScene(90, 70, 3);
  const expected = await denoise(image, { quality: "best" });
  for (const file of ["denoiser-relaxed.wasm", "denoiser.wasm"]) {
    if (file === "denoiser.wasm") {
      await open(page);
      // The probe for relaxed SIMD is the longer of the two.
      await page.evaluate("WebAssembly.validate = (probe) => probe.length < 30");
    }
    const requested = page.waitForRequest(`**/${file}`);
    const result = await page.evaluate((image) => patchprior.denoise(image, { quality: "best" }), image);
    await requested;
    expect(result.data).toEqual(expected.data);
  }
});

test("a worker that crashes is reported, then replaced", async ({ page }) => {
  expect(await attempt(page)).toBe("clean");
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new Error("broken");
    };
  });
  expect(await attempt(page)).toMatch(/worker crashed \(.*broken\)\. Try again/);
  expect(await attempt(page)).toBe("clean");
});

test("the visible tiles come first, and follow the view", async ({ page }) => {
  const file = encodePng(noisyScene(512, 128, 1)).toString("base64");
  const order = await page.evaluate(async (file) => {
    const photo = await patchprior.openPhoto(Uint8Array.fromBase64(file));
    const order = [];
    photo.addEventListener("change", ({ detail }) => {
      if (order.push(detail.x) === 1) photo.look({ x: 0, y: 0, width: 64, height: 128 });
    });
    photo.look({ x: 448, y: 0, width: 64, height: 128 });
    await photo.denoise({ sigma: 20, workers: 1, tileSide: 64 });
    return order;
  }, file);
  expect(order).toHaveLength(16);
  expect(order[0]).toBe(448);
  // Tiles that were already under way may come in between.
  expect(order.lastIndexOf(0)).toBeLessThan(6);
});

test("a new run cancels the old, only a whole run is saved, and closing ends the worker", async ({
  page,
}) => {
  const file = encodePng(noisyScene(128, 128, 3)).toString("base64");
  const outcome = await page.evaluate(async (file) => {
    const bytes = Uint8Array.fromBase64(file);
    const name = (promise) => promise.catch((error) => error.name);
    window.photo = await patchprior.openPhoto(bytes);
    const options = { sigma: 20, workers: 1, tileSide: 32 };

    const old = name(photo.denoise({ ...options, strength: 3 }));
    const saving = photo.save();
    await new Promise((resolve) => photo.addEventListener("change", resolve));
    photo.denoise({ ...options, strength: 0.5 });
    const saved = (await saving).bytes;
    const direct = await patchprior.denoiseFile(bytes, { ...options, strength: 0.5 });

    const controller = new AbortController();
    await name(
      photo.denoise({ ...options, signal: controller.signal, onProgress: () => controller.abort() }),
    );
    return {
      old: await old,
      same: saved.toBase64() === direct.toBase64(),
      halfDone: await name(photo.save()),
    };
  }, file);
  expect(outcome).toEqual({ old: "AbortError", same: true, halfDone: "AbortError" });

  await expect.poll(() => page.workers().length).toBe(2);
  await page.evaluate(() => photo.close());
  await expect.poll(() => page.workers().length).toBe(1);
});

test.describe("AVIF", () => {
  /** The size of the result and the colours of its corners, or the error's message, after any notices. */
  const denoiseAvif = (page) =>
    page.evaluate(async (avif) => {
      const notices = [];
      const onNotice = (notice) => notices.push(notice);
      const png = await patchprior.denoiseFile(new Uint8Array(avif), { onNotice }).catch((error) => error);
      if (png instanceof Error) return { error: png.message };
      const photo = await patchprior.openPhoto(png);
      const { width, height, format } = photo.info;
      const corner = async (x, y) => {
        const { data } = await photo.render("before", { x, y, scale: 1, width: 1, height: 1 });
        return [...data].map((value) => Math.round(value / 255)).join("");
      };
      const corners = [0, height - 1].flatMap((y) => [corner(0, y), corner(width - 1, y)]);
      return { width, height, format, corners: await Promise.all(corners), notices };
    }, fixture("quadrants.avif"));

  /** Alters what every canvas gives back, as privacy protection does. */
  const alterReadback = (page, mask) =>
    page.evaluate((mask) => {
      const { prototype } = OffscreenCanvasRenderingContext2D;
      const { getImageData } = prototype;
      prototype.getImageData = function (...area) {
        const image = getImageData.apply(this, area);
        image.data[401] ^= mask;
        return image;
      };
    }, mask);

  test("goes through the browser's decoder, in pieces, and comes back as PNG", async ({ page }) => {
    const corners = ["1001", "0101", "0011", "1111"];
    expect(await denoiseAvif(page)).toMatchObject({ width: 600, height: 300, format: "png", corners });
  });

  test("keeps the colour under transparent pixels, or says that it cannot", async ({ page }) => {
    // 300 by 2 pixels of one orange, of which the last 20 columns are transparent.
    const file = fixture("transparent.avif");
    const convert = async () => {
      const [png, notices] = await page.evaluate(async (file) => {
        const notices = [];
        const options = { strength: 0, onNotice: (notice) => notices.push(notice) };
        return [[...(await patchprior.denoiseFile(new Uint8Array(file), options))], notices];
      }, file);
      return { last: [...readPng(Buffer.from(png)).bytes.subarray(-4)], notices: notices.join() };
    };
    const kept = await convert();
    expect(kept.last.map((level) => Math.round(level / 50))).toEqual([4, 2, 1, 0]);
    expect(kept.notices).not.toMatch(/transparent/);
    await page.evaluate(() => {
      const { getContext } = OffscreenCanvas.prototype;
      OffscreenCanvas.prototype.getContext = function (kind, options) {
        return kind === "2d" ? getContext.call(this, kind, options) : null;
      };
    });
    expect(await convert()).toEqual({ last: [0, 0, 0, 0], notices: expect.stringMatching(/transparent/) });
  });

  test("gets a notice where the canvas is slightly altered", async ({ page }) => {
    await alterReadback(page, 1);
    expect((await denoiseAvif(page)).notices).toContainEqual(expect.stringMatching(/slightly alters/));
  });

  test("is refused where the canvas is scrambled", async ({ page }) => {
    await alterReadback(page, 128);
    expect((await denoiseAvif(page)).error).toMatch(/scrambles.*Export the photo as a JPEG/);
  });

  test("is named where the browser cannot decode it", async ({ page }) => {
    await page.evaluate(() => {
      window.createImageBitmap = () => Promise.reject(new DOMException("", "InvalidStateError"));
    });
    expect((await denoiseAvif(page)).error).toMatch(/AVIF.*JPEG/);
  });
});
