// The Repair brush: what is painted is what the API's `repairs` would be given.

import { expect, test } from "@playwright/test";
import {
  canvas,
  choose,
  expected,
  holds,
  open,
  pointOver,
  row,
  save,
  saveZip,
  smallSample,
  startWith,
  warnsOnLeaving,
} from "./denoiser.mjs";
import { png } from "./photos.mjs";
import { button, drag, slider, touchScreen } from "./visitor.mjs";

const size = { width: 96, height: 64 };
const photo = png("a.png", size);
const stroke = (...points) => ({ width: 10, points });
const scratch = stroke([20, 20], [50, 30]);
const speck = stroke([70, 40]);
const withRepairs = (repairs, options) => expected(photo, { repairs, onNotice() {}, ...options });

async function paint(page, { points }) {
  await drag(page, await Promise.all(points.map((point) => pointOver(page, size, ...point))));
}

test("strokes are saved, undone, redone and deleted, and count as unsaved work", async ({ page }) => {
  await startWith(page, photo);
  await save(page);
  await button(page, "Repair").click();
  await paint(page, scratch);
  await paint(page, speck);
  expect(await warnsOnLeaving(page)).toBe(true);
  const { bytes } = await save(page);
  expect(bytes).toEqual(await withRepairs([scratch, speck]));
  expect(bytes).not.toEqual(await expected(photo));

  await button(page, "Undo").click();
  expect((await save(page)).bytes).toEqual(await withRepairs([scratch]));
  await canvas(page).press("Control+Shift+Z");
  await button(page, "Show strokes").click();
  await button(page, "Delete stroke 1").click();
  expect((await save(page)).bytes).toEqual(await withRepairs([speck]));

  await slider(page, "Width").fill("30");
  await canvas(page).press("Enter");
  await expect(page.getByText(/guess/)).toBeVisible();
  await canvas(page).press("Control+Z");
  await expect(page.getByText(/guess/)).toBeHidden();
});

test("strokes stay with their photo, through other settings and Apply to all", async ({ page }) => {
  const other = png("b.png", { seed: 2 });
  await startWith(page, photo, other);
  await button(page, "Repair").click();
  await paint(page, scratch);
  await button(page, "More").click();
  await slider(page, "Sharpen").fill("0.5");
  await button(page, "Apply to all").click();
  await choose(page, "b.png");
  await expect(button(page, "Undo")).toBeDisabled();
  await expect(row(page, "Repaired")).toContainText(["a.png"]);
  const bytes = await saveZip(page);
  expect(holds(bytes, "a-denoised.png", await withRepairs([scratch], { sharpen: 0.5 }))).toBe(true);
  expect(holds(bytes, "b-denoised.png", await expected(other, { sharpen: 0.5 }))).toBe(true);
});

test("one finger or the keys paint at any zoom, while two fingers or Space move the photo", async ({
  page,
}) => {
  await page.goto(`${smallSample}&brush`);
  await open(page, photo);
  await expect(page.locator(".level")).toHaveText("600%");
  const touch = await touchScreen(page);
  const [x, y] = await pointOver(page, size, 48, 32);
  await touch("touchStart", [x - 60, y]);
  await touch("touchStart", [x - 60, y], [x + 60, y]);
  await touch("touchMove", [x - 40, y], [x + 40, y]);
  await touch("touchEnd");
  await expect(page.locator(".level")).toHaveText("400%");
  await expect(button(page, "Undo")).toBeDisabled();

  await page.mouse.move(x, y);
  await canvas(page).focus();
  await page.keyboard.down("Space");
  await page.mouse.down();
  await page.mouse.move(x + 40, y);
  await page.mouse.up();
  await page.keyboard.up("Space");
  await touch("touchStart", [x, y]);
  await touch("touchEnd");
  await page.keyboard.press("Shift+ArrowDown");
  const tapped = stroke([38, 32]);
  const typed = stroke([38, 32], [38, 34]);
  expect((await save(page)).bytes).toEqual(await withRepairs([tapped, typed]));
});
