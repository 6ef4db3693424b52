// A figure takes its state from its address and its surroundings, and gives it back as a link.

import { expect, test } from "@playwright/test";
import { press } from "./teaching.mjs";

test("the address and the Link button hold the state, and give the same picture", async ({ page }) => {
  const picture = async () => {
    await expect(page.locator("[aria-busy=false]")).toBeVisible();
    return page
      .locator("patchprior-mixture canvas")
      .evaluateAll((all) => all.map((it) => it.toDataURL()).join());
  };
  await page.goto("mixture.html?view=samples");
  const first = await picture();
  await press(page, "Draw again");
  await expect(page).toHaveURL(/mixture.html\?view=samples&seed=2$/);
  const second = await picture();
  expect(second).not.toBe(first);
  await press(page, "Link");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(page.url());
  await page.reload();
  await expect.poll(async () => (await picture()) === second).toBe(true);
});

test("bad parameters are named and stay text, while good ones apply", async ({ page }) => {
  const markup = "<img src=x>";
  const parameters = new URLSearchParams({
    view: "samples",
    seed: markup,
    sigma: "900",
    sigam: "1",
    Grid: "4",
    constructor: "1",
    mc_cid: "8f2",
    authuser: "0",
    s: "20",
    utm_source: "mail",
  });
  await page.goto(`mixture.html?${parameters}`);
  await expect(page.getByRole("alert")).toHaveText([
    /“seed”.*“<img src=x>”.*a whole number/,
    /“sigma”.*“900”.*from 0 to 75/,
    /Ignored “sigam”, “Grid”:/,
  ]);
  const figure = page.locator("patchprior-mixture");
  expect(await figure.evaluate(({ state }) => state)).toMatchObject({ view: "samples", seed: 1, sigma: 25 });
  await expect(figure.locator("img")).toHaveCount(0);

  await page.goto(`frame.html?demo=${markup}`);
  await expect(page.getByRole("alert")).toContainText(`no demo called “${markup}”`);
});

test("a figure follows the reader's colour scheme unless told otherwise", async ({ page }) => {
  const frame = page.locator(".frame");
  await page.goto("frame.html?demo=mixture");
  await expect(frame).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(frame).toHaveCSS("background-color", "rgb(23, 24, 27)");
  await page.locator("patchprior-mixture").evaluate((figure) => figure.set({ theme: "light" }));
  await expect(frame).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("a figure off the screen takes no steps", async ({ page }) => {
  await page.goto("mixture.html?view=train&count=2&playing=true");
  const steps = await page.locator("patchprior-mixture").evaluate(async (figure) => {
    const step = (of) =>
      new Promise((resolve) => of.addEventListener("patchprior-step", resolve, { once: true }));
    await step(figure);
    const before = figure.state.steps;
    // A copy that stays on the screen is the clock, and pushes the figure far down.
    const copy = figure.cloneNode();
    copy.style.marginBottom = "5000px";
    figure.before(copy);
    while (copy.state.steps < before + 6) await step(copy);
    const away = figure.state.steps - before;
    copy.remove();
    await step(figure);
    return away;
  });
  // Those already under way may finish.
  expect(steps).toBeLessThanOrEqual(2);
});

test("the link that is copied is the one shown, even while playing", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("csm.html?playing=true&speed=fast");
  const steps = () => page.locator("patchprior-csm").evaluate(({ state }) => state.steps);
  await press(page, "Link");
  const shown = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await expect.poll(steps).toBeGreaterThan(await steps());
  await press(page, "Copy");
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(shown);
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(shown);
});
