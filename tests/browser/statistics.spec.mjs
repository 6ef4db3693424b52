// <patchprior-statistics>: its readings, its handles, and a photo of the reader's.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { chooseView } from "./menus.mjs";
import { png } from "./photos.mjs";
import { heading, levelsOf, openFigure, poll, press, set, settled } from "./teaching.mjs";

test.use({ reducedMotion: "reduce" });

test("each prior does better in a test that the one before fails, as the manual's table says", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "statistics", "view=neighbours");
  const manual = readFileSync(new URL("../../docs/statistics.md", import.meta.url), "utf8");
  const priors = {
    white: "White noise",
    gaussian: "Gaussian",
    laplace: "Laplace",
    "scale-mixture": "GSM",
    mixture: "GMM",
  };
  // For each test, the index of the first prior to come nearer to the photo.
  const firstPassers = { neighbours: 1, spectrum: 1, tails: 2, bowtie: 3, edges: 4 };
  for (const [view, passer] of Object.entries(firstPassers)) {
    const row = [];
    for (const [index, [prior, name]] of Object.entries(priors).entries()) {
      await set(figure, { view, prior });
      await settled(figure);
      await expect(figure.locator(".reading")).toContainText(`, ${name} `);
      const numbers = await figure.locator(".reading strong").allInnerTexts();
      [row[0], row[index + 1]] = numbers.map((text) => text.match(/−?[\d.]+$/)[0]);
    }
    const [, documented] = manual.match(new RegExp(`^\\| \`${view}\` \\| [^|]+ \\| (.+) \\|$`, "m"));
    expect.soft(documented).toBe(row.join(" | "));
    const [photo, ...predicted] = row.map((text) => Number(text.replace("−", "-")));
    const misses = predicted.map((value) => Math.abs(value - photo));
    expect(misses[passer], view).toBeLessThan(0.9 * Math.min(...misses.slice(0, passer)));
  }
});

test("the window and the noisy pair can be moved, EM steps, and any photo works", async ({ page }) => {
  const { figure } = await openFigure(page, "statistics");
  const window = figure.getByRole("slider", { name: "The window" });
  const spread = async () => {
    const levels = (await levelsOf(figure, "Cut into patches")).flat();
    return Math.max(...levels) - Math.min(...levels);
  };
  await poll(spread).toBeGreaterThan(200);
  const { width } = await window.boundingBox();
  await window.click({ position: { x: 0.85 * width, y: 0.1 * width } });
  await poll(spread).toBeLessThan(20);

  await chooseView(figure, "Bayes’ rule");
  const pair = figure.getByRole("slider", { name: "The noisy pair" });
  const plane = figure.locator(".plane");
  const side = (await plane.boundingBox()).width;
  await pair.dragTo(plane, { targetPosition: { x: 0.1 * side, y: 0.8 * side } });
  await expect(pair).toHaveAttribute("aria-valuetext", /^2[56] and 5[012]$/);
  await set(figure, { left: 25, right: 53 });
  await expect(pair).toHaveAttribute("aria-valuetext", "25 and 53");
  await pair.press("ArrowUp");
  await expect(figure.locator(".terms")).toContainText(/25 and 55.*Estimate.*31 and 32/s);
  await figure.getByRole("checkbox", { name: "Posterior" }).uncheck();
  await expect(page).toHaveURL(/left=25&right=55&terms=prior,likelihood,estimate/);

  await chooseView(figure, "Ellipses");
  await press(figure, "Step");
  await expect(heading(figure, "after step 1")).toBeVisible();
  await figure.locator("input[type=file]").setInputFiles(png("ramp.png"));
  await expect(figure.getByText("ramp.png, in grey")).toBeVisible();
  for (const view of ["Patches", "Neighbours", "Spectrum", "Tails", "Bow tie", "Edges", "Bayes’ rule"]) {
    await chooseView(figure, view);
    await settled(figure);
    await expect(figure.locator(".view")).not.toContainText(/NaN|Infinity/);
    await expect(figure.getByRole("alert")).toHaveCount(0);
  }
});

test("a test's tab opens on the prior that fails it, but a link keeps the default", async ({ page }) => {
  const { figure } = await openFigure(page, "statistics", "view=neighbours");
  const reading = figure.locator(".reading");
  await press(figure, "GMM (mixture)");
  const failing = { Spectrum: "White noise", Tails: "Gaussian", "Bow tie": "Laplace", Edges: "GSM" };
  for (const [view, prior] of Object.entries(failing)) {
    await chooseView(figure, view);
    await expect(reading).toContainText(new RegExp(`, ${prior} .*too low`, "s"));
  }
  // A tab remembers the prior that the reader chose there.
  await chooseView(figure, "Neighbours");
  await expect(reading).toContainText(/, GMM .*close/s);
  await openFigure(page, "statistics", "view=tails");
  await expect(reading).toContainText(", White noise ");
});
