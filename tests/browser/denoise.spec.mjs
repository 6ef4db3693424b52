// The denoiser's page, from opening a photo to saving it.

import { basename } from "node:path";
import { expect, test } from "@playwright/test";
import {
  arriveWith,
  canvas,
  expected,
  expectSaved,
  holds,
  noiseOf,
  open,
  redAt,
  roughness,
  save,
  saveZip,
  smallSample,
  status,
  warnsOnLeaving,
  watchSaves,
} from "./denoiser.mjs";
import { file, jpegWithLocation, latitude, png } from "./photos.mjs";
import { button, holdDownload, slider, touchScreen } from "./visitor.mjs";

test("a sample is cleaned unasked, with two modules, two models and no request to anyone else", async ({
  page,
  baseURL,
}) => {
  const requests = [];
  page.on("request", (request) => requests.push(request));
  await page.goto("./");
  await expect(status(page)).toHaveText("Done");
  await expect(page.getByText("Sample with simulated noise")).toBeVisible();
  await expect(button(page, "100%. Fit the photo")).toBeVisible();
  expect(await warnsOnLeaving(page)).toBe(false);
  await open(page, png("mine.png"));
  await save(page);
  for (const request of requests) {
    expect(request.method()).toBe("GET");
    expect(request.url().replace("blob:", "").startsWith(baseURL)).toBe(true);
  }
  const heavy = requests
    .map((request) => basename(request.url()).replace(/-[\w-]{8}\./, "."))
    .filter((name) => /\.(wasm|safetensors)$/.test(name));
  expect(heavy.sort().join(" ")).toBe(
    "denoiser-relaxed.wasm noise.safetensors photo-basic.wasm photo.safetensors",
  );
});

test("Save pressed at once waits, and gives the user's photo with the latest settings", async ({ page }) => {
  const release = await holdDownload(page, "*.safetensors");
  const photo = png("IMG_0042.PNG");
  await page.goto("./");
  await button(page, "Save").click();
  await open(page, photo);
  const saving = save(page);
  await expect(status(page)).toContainText("then saving");
  await slider(page, "Strength").fill("0.4");
  release();
  expect(await saving).toEqual({
    name: "IMG_0042-denoised.png",
    bytes: await expected(photo, { strength: 0.4 }),
  });
});

test("every setting reaches the saved file, and leaving warns until it is saved", async ({ page }) => {
  const releaseBest = await holdDownload(page, "correction-*.safetensors");
  const photo = png("photo.png");
  await arriveWith(page, photo);
  await expect(status(page)).toHaveText("Done");
  expect(await warnsOnLeaving(page)).toBe(true);
  const first = await save(page);
  expect(first.bytes).toEqual(await expected(photo));
  expect(await warnsOnLeaving(page)).toBe(false);

  await button(page, "More").click();
  await expect(page.getByText(`${await noiseOf(photo)} levels of 255`)).toBeVisible();
  await slider(page, "Colour strength").fill("0.5");
  await slider(page, "Keep grain").fill("0.3");
  await button(page, "Best (slower)").click();
  await expect(status(page)).toHaveText("Downloading");
  releaseBest();
  await expect(status(page)).toHaveText("Done");
  expect(await warnsOnLeaving(page)).toBe(true);
  const second = await save(page);
  expect(second.bytes).toEqual(await expected(photo, { colourStrength: 0.5, grain: 0.3, quality: "best" }));
  expect(second.bytes).not.toEqual(first.bytes);
});

test("the viewer compares, pans and zooms by keyboard, on a canvas within the window", async ({ page }) => {
  await page.setViewportSize({ width: 420, height: 500 });
  await arriveWith(page, png("wide.png", { width: 640, height: 128 }));
  await expect(status(page)).toHaveText("Done");
  await expect.poll(() => roughness(page, 60)).toBeLessThan(2);
  expect(await roughness(page, -60)).toBeGreaterThan(8);

  await canvas(page).focus();
  await page.keyboard.down("Space");
  await expect.poll(() => roughness(page, 60)).toBeGreaterThan(8);
  await page.keyboard.up("Space");
  await slider(page, "Before and after divider").press("Home");
  await expect.poll(() => roughness(page, -60)).toBeLessThan(2);

  const before = await redAt(page, 0.5);
  await canvas(page).press("ArrowRight");
  await expect.poll(() => redAt(page, 0.5)).toBeGreaterThan(before + 8);
  await canvas(page).press("0");
  await expect(page.locator(".level")).toHaveText("66%");
  await canvas(page).press("+");
  await canvas(page).press("+");
  await expect(page.locator(".level")).toHaveText("200%");
  const size = await canvas(page).evaluate(({ width, height }) => ({ width, height }));
  expect(size.width).toBeLessThanOrEqual(420);
  expect(size.height).toBeLessThanOrEqual(500);
});

test("two fingers zoom, and one that rests shows the original", async ({ page }) => {
  await page.goto(smallSample);
  await expect(canvas(page)).toBeVisible();
  const touch = await touchScreen(page);
  await touch("touchStart", [400, 300], [500, 300]);
  await touch("touchMove", [300, 300], [600, 300]);
  await touch("touchEnd");
  await expect(page).toHaveURL(/zoom=3/);
  await touch("touchStart", [400, 300]);
  await expect(page.getByText("Original", { exact: true })).toBeVisible();
  await touch("touchEnd");
  await expect(page.getByText("Original", { exact: true })).toBeHidden();
});

test("Cancel stops the work and a waiting download, and Resume finishes", async ({ page }) => {
  const release = await holdDownload(page, "*.safetensors");
  const downloads = watchSaves(page);
  await arriveWith(page, png("photo.png"));
  await button(page, "Save").click();
  await button(page, "Cancel").click();
  await expect(status(page)).toHaveText("Stopped");
  release();
  await button(page, "Resume").click();
  await expect(status(page)).toHaveText("Done");
  expect(downloads).toEqual([]);
});

test("a dropped or pasted photo opens, and a clean one is called clean", async ({ page }) => {
  await page.goto(smallSample);
  await expect(button(page, "Save")).toBeVisible();
  for (const [type, sigma, verdict] of [
    ["drop", 0, "Little noise found"],
    ["paste", 12, "Done"],
  ]) {
    await page.evaluate(
      ([type, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], `${type}.png`));
        const Kind = type === "drop" ? DragEvent : ClipboardEvent;
        const event = new Kind(type, { dataTransfer: data, clipboardData: data, bubbles: true });
        document.body.dispatchEvent(event);
      },
      [type, [...png("", { sigma }).buffer]],
    );
    await expect(page.locator(".status")).toContainText(`${type}.png`);
    await expect(status(page)).toHaveText(verdict);
  }
});

test("a batch gets past a bad file, and its zip holds each photo under its own name", async ({ page }) => {
  const photos = [
    png("a.png", { sigma: 6 }),
    png("A.png", { sigma: 20 }),
    png("<img src=x>.png", { seed: 3 }),
  ];
  await arriveWith(page, file("notes.jpg", Buffer.from("Not a photo at all, only words.")), ...photos);
  const bytes = await saveZip(page);
  await expect(page.getByText("3 of 4 done, 1 failed")).toBeVisible();
  const rows = await Promise.all(photos.map(async (it) => `${it.name} Saved · noise ${await noiseOf(it)}`));
  await expect(page.locator(".queue li")).toContainText(["notes.jpg Failed", ...rows]);
  const names = ["a-denoised.png", "A-denoised-2.png", "_img src=x_-denoised.png"];
  for (const [index, name] of names.entries()) {
    expect(holds(bytes, name, await expected(photos[index]))).toBe(true);
  }
  expect(await warnsOnLeaving(page)).toBe(false);

  await page.locator(".queue .choose").nth(2).click();
  await expectSaved(page, photos[1]);
});

test("a location is kept unless its removal is asked for", async ({ page }) => {
  await arriveWith(page, jpegWithLocation("home.jpeg"));
  await expect(page.getByLabel("Remove location")).not.toBeChecked();
  expect((await save(page)).bytes.includes(latitude)).toBe(true);
  await page.getByLabel("Remove location").check();
  const { name, bytes } = await save(page);
  expect(name).toBe("home-denoised.jpg");
  expect(bytes.includes(latitude)).toBe(false);
});

test("a bad file gets its own message and nothing to save, and the next photo works", async ({ page }) => {
  const photo = png("good.png");
  await page.goto(smallSample);
  for (const [bytes, message] of [
    [Buffer.alloc(0), /empty/],
    [photo.buffer.subarray(0, 4000), /cut short|incomplete|truncated|ends/],
  ]) {
    await open(page, file("bad.png", bytes));
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(button(page, "Save")).toBeDisabled();
  }
  await open(page, photo);
  await expectSaved(page, photo);
});

test("a model that fails to download can be tried again", async ({ page }) => {
  await page.route("**/*.safetensors", (route) => route.fulfill({ status: 503 }));
  await page.goto(smallSample);
  await expect(page.getByRole("alert")).toContainText(/download/);
  await page.unroute("**/*.safetensors");
  await button(page, "Try again").click();
  await expect(status(page)).toHaveText("Done");
});

test("a photo whose worker has crashed can be tried again", async ({ page }) => {
  await page.addInitScript(() => {
    window.workers = [];
    window.Worker = class extends Worker {
      constructor(...parameters) {
        super(...parameters);
        window.workers.push(this);
      }
    };
  });
  const photo = png("photo.png");
  await arriveWith(page, photo);
  await expect(status(page)).toHaveText("Done");
  await page.evaluate(() => {
    for (const worker of window.workers) worker.dispatchEvent(new ErrorEvent("error"));
  });
  // Saving meets the crash, unless drawing the photo has met it first and disabled the button.
  await button(page, "Save").dispatchEvent("click");
  await button(page, "Try again").click();
  await expectSaved(page, photo);
});
