// Using the denoiser's page as a visitor does, and watching what it computes.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { denoiseFile, openPhoto } from "patchprior";
import { button } from "./visitor.mjs";

/** The page with its smallest sample, which is the quickest to clean. */
export const smallSample = "./?sample=coffee";

export const status = (page) => page.locator(".status [role=status]");
export const open = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
export const canvas = (page) => page.locator("patchprior-viewer canvas.photo");
export const expected = async ({ buffer }, options) => Buffer.from(await denoiseFile(buffer, options));

/** Goes to the page and opens the photos, without waiting for them. */
export async function arriveWith(page, ...photos) {
  await page.goto(smallSample);
  await open(page, ...photos);
}

/** The same, and waits until the first photo is on the stage. */
export async function startWith(page, ...photos) {
  await arriveWith(page, ...photos);
  await expect(page.locator(".status")).toContainText(photos[0].name);
  await expect(canvas(page)).toBeVisible();
}

/** The window's point over a point of a photo that is all in view. */
export async function pointOver(page, { width, height }, x, y) {
  const stage = await canvas(page).boundingBox();
  const zoom = Number.parseInt(await page.locator(".level").innerText(), 10) / 100;
  const left = stage.x + Math.round((stage.width - zoom * width) / 2);
  return [left + zoom * x, stage.y + Math.round((stage.height - zoom * height) / 2) + zoom * y];
}

export async function noiseOf({ buffer }, options) {
  const photo = await openPhoto(buffer);
  const { level } = await photo.estimate(options);
  photo.close();
  return level.toFixed(1);
}

export async function save(page, name = "Save") {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Saves the photo on show, and expects the file that the API makes of `photo` with these options. */
export async function expectSaved(page, photo, options) {
  expect((await save(page)).bytes).toEqual(await expected(photo, options));
}

export const saveZip = async (page) => (await save(page, "Download all as zip")).bytes;

/** A list that grows by the name of each file that the page saves. */
export function watchSaves(page) {
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  return names;
}

/** The red level on the stage, halfway down and `share` of the way across. */
export const redAt = (page, share) =>
  canvas(page).evaluate(
    (stage, share) =>
      stage.getContext("2d").getImageData(share * stage.width, stage.height / 2, 1, 1).data[0],
    share,
  );

/** The mean step between neighbouring pixels on the stage, in a small square `offset` pixels right of its centre. */
export const roughness = (page, offset) =>
  canvas(page).evaluate((stage, offset) => {
    const { data } = stage
      .getContext("2d")
      .getImageData(stage.width / 2 + offset - 16, stage.height / 2, 32, 32);
    return data.reduce((sum, value, at) => sum + Math.abs(value - (data[at + 4] ?? value)), 0) / data.length;
  }, offset);

export const warnsOnLeaving = (page) =>
  page.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));

export const row = (page, name) => page.locator(".queue li", { hasText: name });
export const choose = (page, name) => row(page, name).locator(".choose").click();

/** Whether a zip holds these bytes under this name. Members are stored uncompressed, straight after their names. */
export const holds = (zip, name, bytes) => zip.includes(Buffer.concat([Buffer.from(name), bytes]));

/** Counts the tiles that are sent to be cleaned, and keeps back those past an allowance. Call it before `goto`. */
export async function meterTiles(page, allowance = Number.POSITIVE_INFINITY) {
  await page.addInitScript((allowance) => {
    const { postMessage } = Worker.prototype;
    const held = [];
    window.meter = {
      sent: [],
      allow(count) {
        allowance = count;
        while (held.length > 0 && allowance > 0) held.shift()();
      },
    };
    Worker.prototype.postMessage = function send(call, transfer) {
      if (call.method === "denoiseTile") {
        if (allowance === 0) return held.push(() => send.call(this, call, transfer));
        allowance--;
        window.meter.sent.push(call.args[2].target);
      }
      postMessage.call(this, call, transfer);
    };
  }, allowance);
  return {
    allow: (count = Number.POSITIVE_INFINITY) => page.evaluate((count) => meter.allow(count), count),
    sent: () => page.evaluate(() => meter.sent),
  };
}
