// <patchprior-compare>, as a student would use it.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { priorKinds } from "patchprior";
import { chooseView } from "./menus.mjs";
import {
  csvBy,
  eventAfter,
  exported,
  heading,
  levelsOf,
  openFigure,
  picturesOf,
  poll,
  press,
  rowsOf,
  set,
  settled,
  stateOf,
} from "./teaching.mjs";

const evaluation = JSON.parse(readFileSync("www/models/evaluation.json", "utf8"));

test("the charts give the evaluation's numbers, beside samples of the 8x8 models", async ({ page }) => {
  const { figure, requests } = await openFigure(page, "compare", "side=16");
  const { models } = evaluation.comparison.find(({ side }) => side === 16);
  const { bits } = models.find(({ kind }) => kind === "karklin-lewicki");
  const rows = await csvBy(figure, "CSV of Likelihood");
  expect(rows).toHaveLength(11);
  expect(rows.map(String)).toContain(`Estimated,Karklin-Lewicki,${bits.mean},${bits.error},16x16`);
  await expect(figure.locator("patchprior-chart .plot circle")).toHaveCount(20);
  await poll(async () => new Set(await picturesOf(figure.locator(".strips canvas"))).size).toBe(10);
  const drawing = (await exported(figure, "SVG of Likelihood")).bytes.toString();
  expect([drawing.includes("test patches of 16×16"), drawing.match(/<image /g).length]).toEqual([true, 10]);
  await figure.getByRole("button", { name: "Table of Denoising" }).click();
  await expect(figure.getByRole("row")).toHaveCount(11);

  await chooseView(figure, "Components");
  const points = evaluation.components.flatMap(({ points }) => points);
  await expect(figure.locator("patchprior-chart .plot circle")).toHaveCount(3 * points.length);
  await chooseView(figure, "Annealing");
  const curves = await csvBy(figure, "CSV of More steps, with 8 particles");
  const [blind, fitted] = ["blind", "fitted"].map((start) =>
    curves.filter(([name]) => name.includes(start)).map((row) => Number(row[2])),
  );
  // The explanation promises a rise to the same answer.
  expect(blind.at(-1) - blind[0]).toBeGreaterThan(0.3);
  expect(blind.at(-1)).toBeCloseTo(fitted.at(-1), 1);
  expect(requests.filter((url) => /-16.*\.safetensors/.test(url))).toEqual([]);
});

test("every model has a formula, and samples and filters of its own", async ({ page }) => {
  const { figure } = await openFigure(page, "compare", "view=models");
  const [formulas, samples] = [new Set(), new Set()];
  for (const button of await figure.getByRole("group", { name: "Model" }).getByRole("button").all()) {
    await button.click();
    await settled(figure);
    formulas.add(await figure.locator(".formula math").textContent());
    samples.add(String(await levelsOf(figure, "Samples")));
    expect((await levelsOf(figure, "Filters")).length).toBeGreaterThan(50);
  }
  expect([formulas.size, samples.size]).toEqual([priorKinds.length, priorKinds.length]);
});

const scoreOf = (figure, crop) => figure.locator("figcaption", { hasText: crop }).locator("span");

test("better priors denoise the crop better", async ({ page }) => {
  const { figure } = await openFigure(page, "compare", "view=denoise&models=white,pca-gaussian,gmm");
  await settled(figure);
  const noisy = Number.parseFloat(await scoreOf(figure, "Noisy").textContent());
  expect(noisy).toBeCloseTo(20 * Math.log10(255 / 25), 0.5);
  const [, ...rows] = await csvBy(figure, "CSV of The crop");
  const [white, gaussian, mixture] = rows.map((row) => Number(row[3]));
  expect(Math.min(white, gaussian)).toBeGreaterThan(noisy);
  expect(mixture).toBeGreaterThan(Math.max(white, gaussian) + 1);
});

test("a slow model can be cancelled and continued, and finished ones are kept", async ({ page }) => {
  // Holding the download back makes the model slow on any machine.
  const held = new Promise((resolve) => page.route("**/sparse-coding-8*", resolve, { times: 1 }));
  const { figure } = await openFigure(page, "compare", "view=denoise&models=white,sparse-coding");
  const route = await held;
  await expect(figure.getByRole("progressbar", { name: "Sparse coding" })).toBeVisible();
  await press(figure, "Cancel");
  await route.continue();
  await settled(figure);
  await expect(scoreOf(figure, "White noise")).toContainText("dB");
  await expect(scoreOf(figure, "Sparse coding")).toContainText("waiting");
  await press(figure, "Continue");
  await expect(scoreOf(figure, "Sparse coding")).toContainText("dB");
});

test("the scores take a subset, and their files name the size and keep the chart's order", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "compare", "scored=gmm,sparse-coding,white&models=ica");
  for (const size of ["8x8", "16x16"]) {
    await figure.getByRole("button", { name: size.replace("x", "×") }).click();
    await expect(figure.getByText(`${size.replace("x", "×")} from the Berkeley`)).toBeVisible();
    const { name, bytes } = await exported(figure, "CSV of Likelihood");
    expect(name).toBe(`likelihood-${size}.csv`);
    const models = ["White noise", "Sparse coding", "GMM"].map((model) => [model, size]);
    expect(rowsOf(bytes).map((row) => [row[1], row[4]])).toEqual([["Model", "Patch size"], ...models]);
  }
  await figure.getByText("Choose models").click();
  await figure.getByRole("checkbox", { name: "ICA (edge filters)" }).check();
  await expect(figure.locator("patchprior-chart .plot circle")).toHaveCount(8);
});

test("the page opens on denoising, and its game keeps each prior's score in the link", async ({ page }) => {
  const { figure } = await openFigure(page, "compare");
  await expect(figure.getByRole("img", { name: "The crop: Noisy" })).toBeVisible();
  await set(figure, { view: "game", opponents: "white,gmm" });
  const roughness = async (side) => {
    const [faintest] = await levelsOf(figure, `The ${side} side`);
    return faintest.slice(1).reduce((sum, level, at) => sum + Math.abs(level - faintest[at]), 0);
  };
  const spotted = { white: 0, gmm: 0 };
  for (let round = 1; round <= 6; round++) {
    await expect(heading(figure, `Round ${round}:`)).toBeVisible();
    // Static is far rougher than the faintest real patch.
    const side = (await roughness("left")) < (await roughness("right")) ? "Left" : "Right";
    const choice = figure.getByRole("button", { name: `The ${side} side is real` });
    const answer = () => (round % 3 ? choice.click() : choice.press(`Arrow${side}`));
    const { model, correct } = await eventAfter(figure, "answer", answer);
    spotted[model] += Number(correct);
    await expect(figure.getByRole("status")).toContainText(correct ? "Spotted!" : "Fooled!");
  }
  expect(spotted.white).toBe(3);
  await expect(page).toHaveURL(/answers=[lr]{6}$/);
  await chooseView(figure, "Denoise");
  await press(figure, "New noise");
  await expect(page).toHaveURL(/kept=/);
  await page.reload();
  await chooseView(figure, "Real or sampled?");
  await expect(figure.getByText("White noise: 3 of 3")).toBeVisible();
  await expect(figure.getByText(`GMM: ${spotted.gmm} of 3`)).toBeVisible();
  await press(figure, "New game");
  await expect(figure.getByText("White noise: 0 of 0")).toBeVisible();
});

test("a game is new on every visit, unless it is given a seed or answers", async ({ page }) => {
  const { figure } = await openFigure(page, "compare", "view=game");
  const seedOf = (attributes) =>
    page.evaluate(async (attributes) => {
      document.body.insertAdjacentHTML("beforeend", `<patchprior-compare view="game" ${attributes}>`);
      const element = document.body.lastElementChild;
      await element.updateComplete;
      element.remove();
      return element.state.seed;
    }, attributes);
  const { seed } = await stateOf(figure);
  expect(await seedOf("")).not.toBe(seed);
  expect([await seedOf("seed=7"), await seedOf("answers=lr")]).toEqual([7, 1]);
});
