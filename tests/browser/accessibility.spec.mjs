// Every page, and every view of every figure, has no axe violations, fits a narrow phone and has no tiny text.
// Each view is checked on a projector here too, since computing it takes most of the time.

import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import axe from "axe-core";
import { chooseView } from "./menus.mjs";
import { file, jpegWithLocation, png } from "./photos.mjs";
import { press, settled, teachingDemos } from "./teaching.mjs";

/** The texts that are drawn under 11 pixels high, whether by their font, a drawing's scale or a figure's. */
function tinyTexts(nodes) {
  const isTiny = (node) => {
    const { width } = node.getBoundingClientRect();
    const hasText = [...node.childNodes].some((child) => child instanceof Text && child.data.trim());
    if (!hasText || width < 8 || node.closest("math, sub, sup")) return false;
    const { a, b } = node.getScreenCTM?.() ?? { a: (width + 1) / node.offsetWidth, b: 0 };
    return Number.parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b) < 10.95;
  };
  return nodes.filter(isTiny).map((node) => node.textContent.trim());
}

/** Audits the page narrow and dark, then wide and light, and leaves it so. */
async function audit(page, label) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [320, "dark"],
    [1280, "light"],
  ]) {
    await page.setViewportSize({ width, height: 720 });
    await page.emulateMedia({ colorScheme });
    const place = `${label} at ${width} pixels`;
    await expect
      .poll(() => page.evaluate("document.documentElement.scrollWidth"), place)
      .toBeLessThanOrEqual(width);
    expect.soft(await page.locator("*").evaluateAll(tinyTexts), place).toEqual([]);
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
    expect.soft(found, place).toEqual([]);
  }
}

test("the denoiser, with its settings, a dialog, a queue and a failure", async ({ page }) => {
  await page.goto("./?sample=coffee");
  await expect(page.getByText("Done", { exact: true })).toBeVisible();
  await audit(page, "the sample");
  await press(page, "Embed");
  await expect(page.getByRole("dialog")).toBeVisible();
  await audit(page, "the Embed dialog");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Embed" })).toBeFocused();

  await press(page, "More");
  await press(page, "Where the noise is");
  await press(page, "Measure here");
  await audit(page, "measuring");
  const photos = [jpegWithLocation("home.jpg"), png("ramp.png"), file("empty.png", Buffer.alloc(0))];
  await page.locator("input[type=file]").setInputFiles(photos);
  await page.getByRole("button", { name: /^empty.png Failed/ }).click();
  await audit(page, "the queue");
});

/** How much a slide is enlarged, or 0 if it does not fit the window. */
function scaleIfInside(frame) {
  const { right, bottom, width } = frame.getBoundingClientRect();
  const { scrollWidth, scrollHeight } = document.documentElement;
  const fits =
    Math.max(right, scrollWidth) < innerWidth + 1 && Math.max(bottom, scrollHeight) < innerHeight + 1;
  return fits ? width / frame.offsetWidth : 0;
}

/** The view on show fits a projector with large labels and no prose, and each of its panels stands alone. */
async function checkPresenting(page, figure, label) {
  await figure.evaluate((element) => {
    // The sampler's page opens with its details folded away, but a slide must have room for them too.
    if ("details" in element.state) element.set({ details: true });
    element.set({ presenting: true });
  });
  const scale = () => figure.locator(".frame").evaluate(scaleIfInside);
  await expect.poll(scale, { message: label, intervals: [20] }).toBeGreaterThan(1.15);
  await expect(figure.locator(".prose, .note").filter({ visible: true })).toHaveCount(0);
  for (const panel of await figure.evaluate(({ panels }) => Object.keys(panels))) {
    await figure.evaluate((element, panel) => element.set({ panel }), panel);
    await expect(figure.locator(".alone").locator("canvas, svg, math").first(), panel).toBeVisible();
  }
  await figure.evaluate((element) => element.set({ panel: "all" }));
  await page.keyboard.press("Escape");
  await expect(page.getByRole("navigation")).toBeVisible();
}

for (const demo of teachingDemos) {
  test(`every view of ${demo}, on a phone, at a desk and on a projector`, async ({ page }) => {
    // A figure that opens playing would change under the audit.
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(`${demo}.html`);
    const figure = page.locator(`patchprior-${demo}`);
    await settled(figure);
    const tabs = figure.getByRole("group", { name: "View" }).getByRole("button");
    expect(await tabs.count()).toBeLessThanOrEqual(5);
    for (const [, name] of await figure.evaluate(({ kind }) => kind.fields.view.options)) {
      await page.setViewportSize({ width: 390, height: 664 });
      await chooseView(figure, name);
      // An experiment is laid out long before it has finished.
      await expect(figure.locator(".awaited")).toHaveCount(0);
      await page.evaluate(() => scrollTo(0, 0));
      const picture = figure.locator(".view").locator("canvas, .body svg, .plot > svg").first();
      await expect.soft(picture, name).toBeInViewport();
      await audit(page, name);
      await checkPresenting(page, figure, name);
    }
  });
}

test("the pages of text, and the frame", async ({ page }) => {
  for (const path of [...readdirSync("www/pages/articles"), "frame.html?demo=mixture&seed=bad"]) {
    await page.goto(path);
    await expect(page.locator("nav, [aria-busy=false]").first()).toBeVisible();
    await audit(page, path);
  }
});
