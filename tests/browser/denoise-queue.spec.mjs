// The denoiser never loses work, and saves what was asked for, whatever happens around it.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serve } from "../../tools/serve.mjs";
import {
  arriveWith,
  choose,
  expected,
  expectSaved,
  holds,
  meterTiles,
  open,
  roughness,
  row,
  save,
  saveZip,
  smallSample,
  status,
  warnsOnLeaving,
  watchSaves,
} from "./denoiser.mjs";
import { file, jpegWithLocation, jpegWithMakerNote, latitude, makerNote, png } from "./photos.mjs";
import { button, holdDownload } from "./visitor.mjs";

const small = (name, seed) => png(name, { width: 32, height: 32, seed });

test("Remove location applies to every photo, stays in sight, and cleans nothing again", async ({ page }) => {
  const tiles = await meterTiles(page);
  const [home, plain] = [jpegWithLocation("home.jpg"), jpegWithMakerNote("plain.jpg")];
  await arriveWith(page, plain, home);
  await expect(page.getByText("2 of 2 done")).toBeVisible();
  const cleaned = await tiles.sent();
  await page.getByLabel("Remove location").check();
  const archive = await saveZip(page);
  expect(holds(archive, "home-denoised.jpg", await expected(home, { removeLocation: true }))).toBe(true);
  expect(archive.includes(makerNote)).toBe(false);
  expect((await expected(plain)).includes(makerNote)).toBe(true);
  expect(await tiles.sent()).toEqual(cleaned);

  await open(page, plain);
  await expect(page.getByLabel("Remove location")).toBeChecked();
  expect((await save(page)).bytes.includes(makerNote)).toBe(false);
});

test("Save waits for the choice about the location of a photo that was still opening", async ({ page }) => {
  const release = await holdDownload(page, "photo-*.wasm");
  const downloads = watchSaves(page);
  await arriveWith(page, jpegWithLocation("home.jpg"));
  await button(page, "Save").click();
  release();
  await expect(page.getByRole("alert")).toContainText("home.jpg records where it was taken");
  await expect(status(page)).toHaveText(/^Done/);
  expect((await save(page, "Remove location")).bytes.includes(latitude)).toBe(false);
  expect(downloads).toEqual(["home-denoised.jpg"]);
});

test("a zip waits for the choice about a location that turns up after it was asked for", async ({ page }) => {
  const release = await holdDownload(page, "photo-*.wasm");
  const tiles = await meterTiles(page, 0);
  const downloads = watchSaves(page);
  await arriveWith(page, small("a.png"), small("b.png"), small("c.png"), jpegWithLocation("home.jpg"));
  await button(page, "Download all as zip").click();
  release();
  await expect(row(page, "Has a location")).toContainText(["home.jpg"]);
  await expect(page.getByRole("alert")).toContainText("where it was taken");
  await tiles.allow();
  await expect(page.getByText("4 of 4 done")).toBeVisible();
  const { bytes } = await save(page, "Remove location");
  expect([bytes.includes("home-denoised.jpg"), bytes.includes(latitude)]).toEqual([true, false]);
  expect(downloads).toEqual(["denoised-photos.zip"]);
});

test("a download shows its progress, and one that stalls can be tried again", async ({ page }) => {
  let stalls = true;
  const server = await serve({
    intercept({ url }, response, next) {
      if (!stalls || !/photo-.*safetensors$/.test(url)) return next();
      const model = readFileSync(`dist${url}`);
      response.writeHead(200, { "Content-Length": model.length }).write(model.subarray(0, model.length >> 1));
    },
  });
  await page.clock.install();
  await page.goto(server.url + smallSample);
  await open(page, small("a.png"));
  await expect(page.locator("patchprior-viewer")).toBeVisible();
  await expect(page.locator(".status")).toContainText(/Downloading · [5-9]\d%/);
  await expect(async () => {
    await page.clock.fastForward(20_000);
    expect(await page.getByRole("alert").allTextContents()).toEqual([
      expect.stringContaining("stopped answering"),
    ]);
  }).toPass();
  stalls = false;
  await button(page, "Try again").click();
  await expect(status(page)).toHaveText("Done");
  await server.close();
});

test("after a lost network one press retries every photo, and none was dropped", async ({ page }) => {
  let isDown = true;
  const server = await serve({
    intercept: ({ url, socket }, _, next) =>
      isDown && url.endsWith(".safetensors") ? socket.destroy() : next(),
  });
  const photos = [..."0123456789"].map((digit) => small(`${digit}.png`));
  await page.goto(server.url + smallSample);
  await open(page, ...photos.slice(0, 9));
  await expect(page.getByText("0 of 9 done, 9 failed")).toBeVisible();
  expect(await warnsOnLeaving(page)).toBe(true);
  isDown = false;
  await open(page, photos[9]);
  await expect(page.getByText("1 of 10 done, 9 failed")).toBeVisible();
  await expect(row(page, "9.png")).toBeInViewport();
  await button(page, "Try again").click();
  await expect(page.getByText("10 of 10 done")).toBeVisible();
  await server.close();
});

test("a lost network fails only the photos and the quality that need a download", async ({ page }) => {
  const asFormat = async (name, format) => file(name, await expected(small(""), { strength: 0, format }));
  const jpegs = await Promise.all(["a.jpg", "b.jpg", "c.jpg"].map((name) => asFormat(name, "jpeg")));
  await page.goto(smallSample);
  await expect(status(page)).toHaveText("Done");
  await page.route(/\.(wasm|safetensors)$/, (route) => route.abort());
  await open(page, ...jpegs, await asFormat("scan.tif", "tiff"));
  await expect(page.getByText("3 of 4 done, 1 failed")).toBeVisible();
  await expect(row(page, "Failed")).toContainText(["scan.tif"]);

  await button(page, "More").click();
  await button(page, "Best (slower)").click();
  await expect(page.getByRole("alert")).toContainText(/download.*Best/);
  await button(page, "Fast").click();
  await expect(page.locator(".tag.after")).toHaveText("After");
  await expectSaved(page, jpegs[0]);
});

test("nothing is offered to resume once the unfinished photo is removed", async ({ page }) => {
  const tiles = await meterTiles(page, 0);
  const release = await holdDownload(page, "*.safetensors");
  await arriveWith(page, small("a.png"), small("b.png"));
  release();
  await tiles.allow(1);
  await expect(page.locator(".status")).toContainText(/Cleaning.*b\.png/s);
  await button(page, "Cancel").click();
  await expect(button(page, "Resume")).toBeVisible();
  await button(page, "Remove b.png").click();
  await expect(status(page)).toHaveText("Done");
  await expect(button(page, "Resume")).toBeHidden();
});

test("a finished photo is shown and saved without more cleaning, though its file is gone", async ({
  page,
}, run) => {
  const tiles = await meterTiles(page);
  const photos = [png("a.png"), png("b.png", { seed: 2 })];
  const paths = photos.map(({ name }) => run.outputPath(name));
  for (const [index, path] of paths.entries()) writeFileSync(path, photos[index].buffer);
  await arriveWith(page, ...paths);
  await expect(page.getByText("2 of 2 done")).toBeVisible();
  const cleaned = await tiles.sent();
  rmSync(paths[1]);
  await choose(page, "b.png");
  await expect(page.locator(".tag.after")).toHaveText("After");
  expect(await roughness(page, 60)).toBeLessThan((await roughness(page, -60)) / 2);
  await expectSaved(page, photos[1]);
  await page.getByLabel("Format").selectOption("TIFF");
  expect(await save(page)).toEqual({
    name: "b-denoised.tif",
    bytes: await expected(photos[1], { format: "tiff" }),
  });
  expect(await tiles.sent()).toEqual(cleaned);
});

test("a finished result outlives a failure to show it", async ({ page }) => {
  const photos = [small("a.png"), small("b.png", 2)];
  await arriveWith(page, ...photos);
  await expect(page.getByText("2 of 2 done")).toBeVisible();
  await page.evaluate(() => {
    window.Worker = class {
      constructor() {
        throw new Error("No more workers.");
      }
    };
  });
  await choose(page, "b.png");
  await expect(page.getByRole("alert")).toContainText("can still be saved");
  await expectSaved(page, photos[1]);
  expect(holds(await saveZip(page), "b-denoised.png", await expected(photos[1]))).toBe(true);
});

test("a background photo shows its progress, and keeps its tiles through Cancel and selection", async ({
  page,
}) => {
  const tiles = await meterTiles(page, 0);
  const release = await holdDownload(page, "*.safetensors");
  const long = png("long.png", { width: 2048, height: 16 });
  await arriveWith(page, small("a.png"), long);
  release();
  await tiles.allow(3);
  await expect(page.locator(".status")).toContainText(/Cleaning · 50%.*long.png · 2 of 2/s);
  await button(page, "Cancel").click();
  await expect(page.locator(".status")).toContainText("Stopped · 50%");
  const finished = (await tiles.sent()).slice(1);
  await button(page, "Resume").click();
  await expect(page.locator(".status")).toContainText("Cleaning · 50%");
  await choose(page, "long.png");
  await tiles.allow();
  await expectSaved(page, long);
  const later = (await tiles.sent()).slice(3);
  for (const { x, width } of finished) {
    expect(later.filter((tile) => tile.x >= x && tile.x + tile.width <= x + width)).toEqual([]);
  }
});

test("a sample stays out of the zip", async ({ page }) => {
  await arriveWith(page, small("a.png"));
  await button(page, "More").click();
  await button(page, "Coffee").click();
  await expect(row(page, "Coffee")).toContainText("left out of the zip");
  const archive = await saveZip(page);
  expect([archive.includes("a-denoised.png"), archive.includes("Coffee")]).toEqual([true, false]);
});

test("a double click saves once, under the whole name", async ({ page }) => {
  const downloads = watchSaves(page);
  await page.clock.install({ time: 0 });
  await arriveWith(page, small("2024.05.01 party"), small("b.png"));
  await expect(page.getByText("2 of 2 done")).toBeVisible();
  await page.clock.pauseAt(3_600_000);
  for (const name of ["Save", "Download all as zip"]) await button(page, name).dblclick();
  await page.clock.resume();
  await expect(row(page, "b.png")).toContainText("Saved");
  await choose(page, "b.png");
  await save(page);
  await expect.poll(() => downloads.at(-1)).toBe("b-denoised.png");
  expect(downloads).toEqual(["2024.05.01 party-denoised.png", "denoised-photos.zip", "b-denoised.png"]);
});
