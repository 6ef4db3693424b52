// The denoiser's settings and views, at a desk and on a phone.

import { expect, test } from "@playwright/test";
import { openPhoto } from "patchprior";
import { noisyScene, random, scene } from "../api/images.mjs";
import { encodePng, sixteenBit } from "../api/png.mjs";
import {
  canvas,
  choose,
  expected,
  expectSaved,
  holds,
  meterTiles,
  noiseOf,
  open,
  pointOver,
  redAt,
  roughness,
  row,
  save,
  saveZip,
  smallSample,
  startWith,
  status,
} from "./denoiser.mjs";
import { file, fur, halfNoisy, jpegWithLocation, png } from "./photos.mjs";
import { button, drag, slider } from "./visitor.mjs";

async function measured({ buffer }, measure) {
  const photo = await openPhoto(buffer);
  await photo.denoise({ measure });
  return Buffer.from((await photo.save().finally(() => photo.close())).bytes);
}

test("the noise can be measured in a box, by mouse or keyboard, or set by hand", async ({ page }) => {
  const size = { width: 256, height: 128 };
  const photo = halfNoisy("half.png", size);
  await startWith(page, photo);
  await button(page, "More").click();
  await button(page, "Measure here").click();
  await drag(page, [await pointOver(page, size, 240, 100), await pointOver(page, size, 160, 20)]);
  const measure = { x: 160, y: 20, width: 80, height: 80 };
  const level = await noiseOf(photo, { measure });
  await expect(page.getByText(`Measured in the box: ${level} levels`)).toBeVisible();
  expect((await save(page)).bytes).toEqual(await measured(photo, measure));

  await button(page, "Measure here").press("Enter");
  await expect(canvas(page)).toBeFocused();
  await page.keyboard.press("Enter");
  const middle = { x: 96, y: 32, width: 64, height: 64 };
  await expect(page.getByText(`box: ${await noiseOf(photo, { measure: middle })} levels`)).toBeVisible();
  await expect(button(page, "Measure here")).toBeFocused();

  await slider(page, "Noise level").fill("30");
  await expectSaved(page, photo, { sigma: 30 });
  await button(page, "Estimate").click();
  await expectSaved(page, photo);
});

test("a dim 16-bit photo can be seen, and its level is shown and set on its own range", async ({ page }) => {
  const photo = file("dim.png", sixteenBit(noisyScene(128, 64, 1), 1023));
  await startWith(page, photo);
  await expect(page.getByText("its preview is stretched")).toBeVisible();
  await expect.poll(() => roughness(page, -60)).toBeGreaterThan(2);
  await button(page, "More").click();
  const level = await noiseOf(photo);
  expect(Math.abs(level - 20)).toBeLessThan(3);
  await expect(page.getByText(`Estimated: ${level} levels of 255, across the range in use`)).toBeVisible();
  await slider(page, "Noise level").fill("30");
  await expectSaved(page, photo, { sigma: 30 / 64 });
});

test("a clean but coarse JPEG is not called clean", async ({ page }) => {
  const coarse = { strength: 0, format: "jpeg", jpegQuality: 75 };
  await startWith(page, file("coarse.jpg", await expected({ buffer: encodePng(scene(128, 64, 1)) }, coarse)));
  await expect(status(page)).toHaveText("Only JPEG blocks found");
  await button(page, "Still noisy?").click();
  await expect(page.getByText("Any JPEG blocks are removed too")).toBeVisible();
  await slider(page, "Noise level").fill("5");
  await slider(page, "Noise level").fill("0");
  await expect(page.getByText("The photo is left as it is")).toBeVisible();
  await expect(status(page)).toHaveText("Done");
});

test("an even grain that was left is removed in one press", async ({ page }) => {
  const photo = await fur("fur.png");
  await startWith(page, photo);
  await expect(page.locator(".status")).toContainText("It has an even grain");
  await button(page, "Remove it").click();
  const { bytes } = await save(page);
  expect(bytes).toEqual(await measured(photo, "whole"));
  expect(bytes).not.toEqual(await expected(photo));
  await expect(button(page, "Remove it")).toBeHidden();
});

test("stuck pixels can be kept", async ({ page }) => {
  const clean = scene(96, 96, 1);
  const next = random(1);
  const data = clean.data.map((value) => (next() < 0.05 ? Math.round(next()) : value));
  const photo = file("salted.png", encodePng({ ...clean, data }));
  await startWith(page, photo);
  await button(page, "More").click();
  await page.getByLabel("Fill stuck pixels").uncheck();
  const { bytes } = await save(page);
  expect(bytes).toEqual(await expected(photo, { impulses: false }));
  expect(bytes).not.toEqual(await expected(photo));
});

test("a box that cannot be measured says why, and changes nothing", async ({ page }) => {
  const white = { data: new Float32Array(64 * 64).fill(1), width: 64, height: 64, channels: 1 };
  for (const [photo, reason] of [
    [png("strip.png", { width: 64, height: 8 }), "16"],
    [file("white.png", encodePng(white)), "blown out"],
  ]) {
    await startWith(page, photo);
    await button(page, "More").click();
    await button(page, "Measure here").click();
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText(reason);
    await expectSaved(page, photo);
  }
});

test("settings belong to a photo until they are applied to all, as an attribute is", async ({ page }) => {
  const [a, b] = [png("a.png"), png("b.png", { seed: 2 })];
  const zipHolds = async (forA, forB) => {
    const bytes = await saveZip(page);
    expect(holds(bytes, "a-denoised.png", await expected(a, forA))).toBe(true);
    expect(holds(bytes, "b-denoised.png", await expected(b, forB))).toBe(true);
  };
  await startWith(page, a, b);
  await button(page, "More").click();
  await slider(page, "Strength").fill("0.5");
  await slider(page, "Noise level").fill("20");
  await choose(page, "b.png");
  await expect(slider(page, "Strength")).toHaveValue("1");
  await expect(row(page, "Strength 50% · Noise set by you")).toContainText(["a.png"]);
  await zipHolds({ strength: 0.5, sigma: 20 }, {});

  await choose(page, "a.png");
  await button(page, "Apply to all").click();
  await page.locator("patchprior-denoise").evaluate((figure) => figure.setAttribute("grain", "0.25"));
  const shared = { strength: 0.5, sigma: 20, grain: 0.25 };
  await zipHolds(shared, shared);
});

test("the picker names no types, and an own photo and its settings stay out of links", async ({ page }) => {
  await page.goto(`${smallSample}&grain=0.5`);
  await expect(page.locator("input[type=file]")).not.toHaveAttribute("accept");
  await expect(button(page, "Embed")).toBeVisible();
  await open(page, png("a.png"), png("b.png"));
  await expect(button(page, "Embed")).toBeHidden();
  await slider(page, "Strength").fill("3");
  await expect(page).not.toHaveURL(/grain/);
  await page.reload();
  await expect(slider(page, "Strength")).toHaveValue("1");
});

test("the map is brighter where the noise is, and has a legend", async ({ page }) => {
  await startWith(page, halfNoisy("half.png", { width: 256, height: 128 }));
  await button(page, "More").click();
  await button(page, "Where the noise is").click();
  await expect(page.getByRole("img", { name: /^Noise from 0/ })).toBeVisible();
  await slider(page, "Before and after divider").press("Home");
  await expect.poll(async () => (await redAt(page, 0.8)) - (await redAt(page, 0.2))).toBeGreaterThan(60);
});

test("the right side is veiled, and not called After, until it is clean", async ({ page }) => {
  const tiles = await meterTiles(page, 0);
  await startWith(page, png("a.png", { width: 200, height: 400, channels: 1, sigma: 20 }));
  await expect(page.locator(".tag.after")).toHaveText("Cleaning…");
  await expect.poll(() => roughness(page, -60)).toBeGreaterThan(10);
  expect(await roughness(page, 60)).toBeLessThan(5);
  await tiles.allow();
  await expect(page.locator(".tag.after")).toHaveText("After");
  await tiles.allow(0);
  await slider(page, "Strength").fill("2");
  await expect(page.locator(".tag.after")).toHaveText("Cleaning…");
});

test("a small photo opens enlarged and clear of the handle, and a large one has a navigator", async ({
  page,
}) => {
  await meterTiles(page, 0);
  const size = { width: 150, height: 120 };
  await startWith(page, png("small.png", size));
  await expect(page.locator(".level")).toHaveText("400%");
  const [, lowerEdge] = await pointOver(page, size, 0, size.height);
  expect((await page.locator(".grip").boundingBox()).y).toBeGreaterThanOrEqual(lowerEdge);
  const navigator = page.getByRole("img", { name: /^Navigator/ });
  await expect(navigator).toBeHidden();

  // Its red rises from 77 at the left edge to 178 at the right.
  await open(page, png("large.png", { width: 3000, height: 400, sigma: 0 }));
  await expect(navigator).toBeVisible();
  await slider(page, "Before and after divider").press("End");
  await navigator.click({ position: { x: 5, y: 5 } });
  await expect.poll(() => redAt(page, 0.01)).toBe(77);
  await navigator.click({ position: { x: 145, y: 5 } });
  await expect.poll(() => redAt(page, 0.99)).toBe(178);
});

test("choosing JPEG offers its quality, and names what it cannot keep", async ({ page }) => {
  const photo = png("logo.png", { channels: 4 });
  await startWith(page, photo);
  await page.getByLabel("Format").selectOption("JPEG");
  await expect(page.locator(".notices")).toContainText(/transparen/);
  await page.getByLabel("JPEG quality").selectOption("60");
  const options = { format: "jpeg", onNotice() {} };
  const { name, bytes } = await save(page);
  expect([name, bytes.readUInt16BE()]).toEqual(["logo-denoised.jpg", 0xffd8]);
  expect(bytes).toEqual(await expected(photo, { ...options, jpegQuality: 60 }));
  expect(bytes.length).toBeLessThan((await expected(photo, options)).length);
  await button(page, "Dismiss").click();
  await expect(page.getByText(/transparen/)).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 } });

  test("a new notice, and a save that has to wait, scroll into sight", async ({ page }) => {
    await meterTiles(page, 0);
    await startWith(page, png("logo.png", { channels: 4 }));
    await button(page, "More").tap();
    const scrollAway = async () => {
      await button(page, "Coffee").scrollIntoViewIfNeeded();
      await expect(status(page)).not.toBeInViewport();
    };
    await scrollAway();
    await page.getByLabel("Format").selectOption("JPEG");
    await expect(page.getByText(/cannot hold transparency/)).toBeInViewport();
    await scrollAway();
    await button(page, "Save").tap();
    await expect(status(page)).toBeInViewport();
  });

  test("closing More in a batch brings back the status and Save", async ({ page }) => {
    await startWith(page, ...[..."abcdef"].map((name) => png(`${name}.png`, { width: 32, height: 32 })));
    await button(page, "More").tap();
    await button(page, "Coffee").scrollIntoViewIfNeeded();
    await button(page, "More").tap();
    for (const part of [status(page), button(page, "Save")]) await expect(part).toBeInViewport({ ratio: 1 });
  });

  test("the photo keeps half of the screen, with every control in reach", async ({ page }) => {
    await startWith(page, png("logo.png", { channels: 4 }), jpegWithLocation("home.jpg"));
    await page.getByLabel("Format").selectOption("JPEG");
    await button(page, "More").tap();
    await expect(page.getByText("2 of 2 done")).toBeAttached();
    const names = [
      "Dismiss",
      "Measure here",
      "Apply to all",
      "Where the noise is",
      "Download all as zip",
      "Save",
    ];
    const controls = [...names.map((name) => button(page, name)), page.getByLabel("Remove location")];
    for (const [width, height] of [
      [390, 844],
      [844, 390],
      [320, 568],
      [568, 320],
    ]) {
      await page.setViewportSize({ width, height });
      await expect(page.locator(width < height ? ".portrait" : ".landscape")).toBeVisible();
      const stage = await canvas(page).boundingBox();
      expect((stage.width * stage.height) / (width * height)).toBeGreaterThanOrEqual(0.5);
      for (const control of controls) {
        await control.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
        await expect(control).toBeInViewport({ ratio: 0.95 });
      }
      await expect(canvas(page)).toBeInViewport({ ratio: 0.99 });
    }
    await button(page, "Measure here").tap();
    await page.locator(".picker").tap();
    await expect(page.getByText("Measured in the box")).toBeAttached();
    await expect(status(page)).toHaveText("Done");
  });
});
