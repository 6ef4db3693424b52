// <patchprior-restore>, as a reader uses it.

import { expect, test } from "@playwright/test";
import { openFigure, press, settled } from "./teaching.mjs";
import { drag } from "./visitor.mjs";

test.use({ reducedMotion: "reduce" });

/** The error that the figure states once it has finished. */
async function errorOf(figure) {
  await settled(figure);
  return Number((await figure.getByText(/^Off by/).innerText()).match(/[\d.]+/)[0]);
}

const pixelsOf = (figure, name) =>
  figure.getByRole("img", { name, exact: true }).evaluate((canvas) => canvas.toDataURL());
const stateOf = (figure) => figure.evaluate((element) => element.state);

/** Drags through places that are given as fractions of the pad's width and height. */
async function drawOn(pad, ...places) {
  await pad.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await pad.boundingBox();
  const points = places.map(([across, down]) => [x + across * width, y + down * height]);
  await drag(pad.page(), points);
}

test("a better prior restores better, and a link brings back the reader's strokes", async ({ page }) => {
  const { figure } = await openFigure(page, "restore");
  const errors = [await errorOf(figure)];
  for (const name of ["Gaussian", "White noise"]) {
    await press(figure, name);
    errors.push(await errorOf(figure));
  }
  expect(errors[0]).toBeLessThan(0.9 * errors[1]);
  expect(errors[1]).toBeLessThan(0.4 * errors[2]);

  for (const name of ["Mixture", "Brush", "Clear"]) await press(figure, name);
  expect(await errorOf(figure)).toBe(0);
  const pad = figure.getByRole("application");
  await drawOn(pad, [0.25, 0.25], [0.5, 0.4]);
  for (const key of ["ArrowLeft", "Shift+ArrowDown", "Shift+ArrowRight"]) await pad.press(key);
  expect((await stateOf(figure)).strokes).toMatch(/^8-6\d\.6\d-12\d\.10\d_8-120\.128-120\.136-128\.136$/);
  expect(await errorOf(figure)).toBeGreaterThan(0.2);
  const restored = await pixelsOf(figure, "The restored picture");

  await expect(page).toHaveURL(/128\.136/);
  await page.reload();
  await errorOf(figure);
  expect(await pixelsOf(figure, "The restored picture")).toBe(restored);

  await press(figure, "Text");
  await figure.getByLabel("Words").fill("<b>&amp;");
  await expect(figure.getByLabel("Words")).toHaveValue("<b>&amp;");
  expect(await errorOf(figure)).toBeGreaterThan(1);
});

test("a drawing that hides everything has no result, is too long for a link, and outlives Clear", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "restore", "damage=brush&brush=48&prior=white");
  await errorOf(figure);
  await expect(figure.getByRole("button", { name: "Again" })).toBeHidden();
  const zigzag = Array.from({ length: 1000 }, (_, index) => `${256 * (index % 2)}.${index >> 2}`);
  const strokes = `48-${zigzag.join("-")}`;
  await figure.evaluate((element, strokes) => element.set({ strokes }), strokes);
  await expect(figure.getByText("Every pixel is erased")).toBeVisible();
  await expect(figure.getByText(/^Off by/)).toBeHidden();
  await expect(figure.getByRole("alert")).toBeHidden();

  await press(figure, "Clear");
  expect(await errorOf(figure)).toBe(0);
  await press(figure, "Undo");
  expect((await stateOf(figure)).strokes).toBe(strokes);
  await press(figure, "Link");
  await expect(page.getByRole("dialog")).toContainText("too long for a link");
  expect(await figure.evaluate((element) => element.parameters)).not.toHaveProperty("strokes");
});

test("on a phone the picture comes first, its keys stay in the figure, and a link leads to the brush", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 664 });
  const { figure } = await openFigure(page, "restore", "damage=brush&prior=white");
  const pad = figure.getByRole("application");
  await expect(pad).toBeInViewport({ ratio: 1 });
  const heard = await page.evaluateHandle(() => {
    const keys = [];
    document.addEventListener("keydown", ({ key }) => keys.push(key));
    return keys;
  });
  for (const key of ["ArrowRight", "PageDown"]) await pad.press(key);
  expect(await heard.jsonValue()).toEqual(["PageDown"]);

  await page.goto(await figure.getByRole("link", { name: "Repair brush" }).getAttribute("href"));
  await expect(page.getByRole("button", { name: "Repair", pressed: true })).toBeVisible();
});

test("a drawn shake is undone, and guesses say whether they are exact", async ({ page }) => {
  const { figure } = await openFigure(page, "restore", "view=blur&prior=white");
  const ofWhite = await errorOf(figure);
  await press(figure, "Mixture");
  expect(await errorOf(figure)).toBeLessThan(0.7 * ofWhite);
  const blurred = await pixelsOf(figure, "The blurred picture");
  await drawOn(figure.getByRole("application"), [0, 0.2], [0.6, 0.3], [1.2, 1.2]);
  expect(await errorOf(figure)).toBeLessThan(14);
  expect(await pixelsOf(figure, "The blurred picture")).not.toBe(blurred);

  await press(figure, "Guesses");
  await expect(figure.getByText("approximate", { exact: true })).toBeVisible();
  await settled(figure);
  const [inHole, outside] = await figure
    .getByRole("img", { name: "How far the guesses differ" })
    .evaluate((canvas) =>
      [120, 20].map((top) => {
        const { data } = canvas.getContext("2d").getImageData(108, top, 40, 40);
        return data.filter((_, index) => index % 4 === 0).reduce((sum, red) => sum + red, 0) / 1600;
      }),
    );
  expect(inHole).toBeGreaterThan(outside + 60);
  await press(figure, "White noise");
  await expect(figure.getByText("exact", { exact: true })).toBeVisible();
});
