// <patchprior-mixture>, as a student would use it.

import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { denoise, loadPrior } from "patchprior";
import { sum } from "../../www/demos/shared/numbers.ts";
import { chooseView } from "./menus.mjs";
import {
  csvBy,
  eventAfter,
  heading,
  levelsOf,
  openFigure,
  picturesOf,
  poll,
  press,
  seriesIn,
  set,
  settled,
  stateOf,
} from "./teaching.mjs";

const contrast = (levels) => Math.sqrt(sum(levels.map((level) => (level - 127.5) ** 2)) / levels.length);
const componentsIn = (figure) => figure.getByRole("listbox").getByRole("option");
const open = (figure, kind, file) => figure.getByLabel(`Open a ${kind}`).setInputFiles(file);

/** The path of the downloaded file. */
async function downloadModel(figure) {
  const [download] = await Promise.all([
    figure.page().waitForEvent("download"),
    press(figure, "Download model"),
  ]);
  return download.path();
}

test("the page opens on the coloured photo, so a link to the defaults names its view", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture");
  await expect(heading(figure, "The photo, coloured by component")).toBeVisible();
  await set(figure, { view: "components", layer: "noisy", sigma: 25 });
  await expect(page).toHaveURL(/mixture.html\?view=components$/);
});

test("noise turns into patches by itself, and a link brings back a scrubbed moment", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=diffusion");
  await poll(async () => (await stateOf(figure)).time).toBeGreaterThan(1);
  const film = figure.getByRole("listbox", { name: "One patch, from noise" });
  const possible = async () => Number((await figure.getByText("still possible").innerText()).match(/\d+/));
  await film.getByRole("option").first().click();
  await poll(possible).toBeGreaterThan(100);
  await film.getByRole("option", { name: "Noise 0", exact: true }).click();
  await poll(possible).toBeLessThan(3);

  await film.press("ArrowLeft");
  await figure.getByRole("listbox", { name: "Noisy patches" }).press("Home");
  await expect(page).toHaveURL(/time=45&diffusing=false&follow=1$/);
  const shown = () => picturesOf(figure.locator("canvas"));
  await settled(figure);
  const before = await shown();
  await page.reload();
  await settled(figure);
  expect(String(await shown()) === String(before)).toBe(true);
});

test("leaves fall by themselves, and the window shows what it lies on", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=falling&fallen=38");
  await expect(page).toHaveURL(/fallen=40&falling=false$/);
  await settled(figure);
  const ground = figure.getByRole("slider", { name: "The window on the leaves" });
  await ground.press("Shift+ArrowRight");
  await expect(ground).toHaveAttribute("aria-valuetext", "280 pixels across, 146 down");
  const beneath = await ground.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(280, 146, 16, 16);
    return [...data.filter((_, index) => index % 4 === 0)];
  });
  expect((await levelsOf(figure, "Windows"))[0]).toEqual(beneath);
  for (const name of ["Photo", "Leaves"]) {
    const powers = (await seriesIn(figure, "Fine detail is faint", name)).map(([, power]) => power);
    expect(powers[0]).toBeGreaterThan(10 * powers.at(-1));
  }
});

test("components are chosen by keyboard, and a link brings back the same samples", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "component=7");
  const list = figure.getByRole("listbox");
  await expect(list.getByRole("option")).toHaveCount(200);
  await list.press("ArrowRight");
  await expect(heading(figure, "Component 8")).toBeVisible();
  await settled(figure);
  const first = await levelsOf(figure, "Samples");
  expect(await levelsOf(figure, "Eigenvectors")).toHaveLength(63);

  await press(figure, "Draw again");
  await expect(page).toHaveURL(/seed=2&component=8/);
  await settled(figure);
  const second = await levelsOf(figure, "Samples");
  expect(second).not.toEqual(first);
  await page.reload();
  await settled(figure);
  expect(await levelsOf(figure, "Samples")).toEqual(second);

  const [columns, ...rows] = await csvBy(figure, "CSV of Spectrum");
  expect(columns).toEqual(["Series", "Eigenvector", "Standard deviation (grey levels)"]);
  const spectrum = rows.map((row) => Number(row[2]));
  expect(spectrum).toHaveLength(63);
  expect(spectrum).toEqual(spectrum.toSorted((a, b) => b - a));
});

test("real patches and the mixture vary in contrast, and one Gaussian does not", async ({ page }) => {
  const { figure, requests } = await openFigure(page, "mixture", "view=samples&grid=16");
  const spread = async (name) => {
    const contrasts = (await levelsOf(figure, name)).map(contrast);
    return contrasts[230] / contrasts[25];
  };
  expect(await spread("Real patches")).toBeGreaterThan(8);
  expect(await spread("The mixture")).toBeGreaterThan(8);
  expect(await spread("One Gaussian")).toBeLessThan(2.5);

  await chooseView(figure, "Learned edges");
  await expect(heading(figure, "Dead leaves")).toBeVisible();
  // So far it has needed no codec and no 16x16 model.
  expect(requests.filter((url) => /photo.*\.wasm|-16.*\.safetensors/.test(url))).toEqual([]);

  await press(figure, "Components");
  await press(figure, "16×16");
  await poll(async () => (await levelsOf(figure, "Samples"))[255]?.length).toBe(256);
});

test("an edge keeps more than the sky, and surprises more", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=photo&layer=surprise");
  await settled(figure);
  const picture = figure.getByRole("slider", { name: "The patch to explain" });
  const { width, height } = await picture.boundingBox();
  const explain = (gesture, x, y) =>
    eventAfter(
      figure,
      "explain",
      () => picture[gesture]({ position: { x: x * width, y: y * height } }),
      ({ left, top }) => Math.hypot(left + 4 - 512 * x, top + 4 - 512 * y) < 5,
    );
  const [sky, tripod] = [await explain("hover", 0.9, 0.05), await explain("click", 0.57, 0.72)];
  for (const { responsibilities, component } of [sky, tripod]) {
    expect(sum(responsibilities)).toBeCloseTo(1, 4);
    expect(responsibilities[component - 1]).toBe(Math.max(...responsibilities));
  }
  expect(sum(tripod.gains)).toBeGreaterThan(3 * sum(sky.gains));
  expect(tripod.bits).toBeGreaterThan(sky.bits + 2);

  const lightness = (canvas, { left, top }) => [
    ...canvas.getContext("2d").getImageData(left + 4, top + 4, 1, 1).data,
  ];
  const lightnessAt = async (patch) => sum(await picture.locator("canvas").evaluate(lightness, patch));
  expect(await lightnessAt(tripod)).toBeGreaterThan((await lightnessAt(sky)) + 100);
  // With the pointer away, no scroll can move the square.
  await page.mouse.move(0, 0);
  const isElsewhere = ({ left, top }) => left !== tripod.left || top !== tripod.top;
  const moved = await eventAfter(figure, "explain", () => picture.press("ArrowRight"), isElsewhere);
  expect([moved.left, moved.top]).toEqual([tripod.left + 4, tripod.top]);
});

test("the sample photos are read exactly as the browser reads them, with no codec", async ({ page }) => {
  const { figure, requests } = await openFigure(page, "mixture", "view=photo&sigma=0");
  const files = { astronaut: "astronaut", cat: "chelsea", coffee: "coffee", camera: "camera" };
  for (const [photo, file] of Object.entries(files)) {
    await set(figure, { photo });
    const png = (await readFile(`www/samples/${file}.png`)).toString("base64");
    const isSame = () =>
      figure.locator("patchprior-spot canvas").evaluate(async (canvas, png) => {
        const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
        const [width, height] = [picture.width, picture.height];
        const reference = new OffscreenCanvas(width, height);
        reference.getContext("2d").drawImage(picture, 0, 0);
        const [ours, theirs] = [canvas, reference].map(
          (source) => source.getContext("2d").getImageData(0, 0, width, height).data,
        );
        return ours.every((level, index) => level === theirs[index]);
      }, png);
    await poll(isSame, photo).toBe(true);
  }
  expect(requests.filter((url) => /photo.*\.wasm/.test(url))).toEqual([]);
});

test("a mixture trained on your photo improves, downloads, and opens again", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=train&count=4");
  const buffer = await readFile("www/samples/coffee-noisy.jpg");
  const file = { name: "<b>mine</b>.jpg", mimeType: "image/jpeg", buffer };
  await settled(figure);
  const colours = async () =>
    String(await picturesOf(figure.getByRole("img", { name: "Who gets which patch" })));
  const start = await eventAfter(figure, "step", () => open(figure, "photo", file));
  await expect(figure.getByText("<b>mine</b>.jpg, in grey")).toBeVisible();
  await settled(figure);
  const untrained = await colours();
  const hasStepped = ({ steps }) => steps > 0;
  const next = await eventAfter(figure, "step", () => press(figure, "Step"), hasStepped);
  expect([start.steps, next.steps]).toEqual([0, 1]);
  expect(next.bits).toBeGreaterThan(start.bits);
  await poll(async () => (await colours()) === untrained).toBe(false);

  await press(figure, "Play");
  await poll(async () => (await stateOf(figure)).steps).toBeGreaterThan(3);
  await press(figure, "Pause");
  await settled(figure);
  const path = await downloadModel(figure);
  const model = await readFile(path);
  const grain = Float32Array.from({ length: 32 * 32 }, (_, index) => 0.5 + 0.1 * Math.sin(index * index));
  const { data } = await denoise({ data: grain, width: 32, height: 32, channels: 1 }, { model, sigma: 18 });
  expect(contrast(data.map((pixel) => 255 * pixel))).toBeLessThan(6);
  expect(await loadPrior(model)).toMatchObject({ kind: "gmm", side: 8 });
  await open(figure, "model", path);
  await expect(componentsIn(figure)).toHaveCount(4);
  await press(figure, "Use the bundled one");
  await expect(componentsIn(figure)).toHaveCount(200);
});

test("a wrong file or a failed download is explained, and the error clears with the next file", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "mixture", "view=train&count=2");
  const alert = figure.getByRole("alert");
  await open(figure, "photo", "LICENSE");
  await expect(alert).toBeVisible();
  await open(figure, "photo", "www/samples/chelsea.png");
  await expect(alert).toBeHidden();
  await expect(figure.getByText("chelsea.png, in grey")).toBeVisible();
  // The photo stays in the menu while a sample is chosen.
  const menu = figure.getByRole("combobox", { name: "Photo" });
  await menu.selectOption("Coffee");
  await expect(figure.getByText("Rachel Michetti")).toBeVisible();
  await menu.selectOption("Your photo");
  await expect(figure.getByText("chelsea.png, in grey")).toBeVisible();

  await open(figure, "model", "www/models/ica-8.safetensors");
  await expect(alert).toContainText('kind "ica", which has no components');
  await open(figure, "model", "www/samples/camera.png");
  await expect(alert).toContainText("is not a model");
  await open(figure, "model", "www/models/dead-leaves-8.safetensors");
  await expect(alert).toBeHidden();
  await expect(figure.getByText("Showing dead-leaves-8")).toBeVisible();

  await page.route("**/dead-leaves-8*", (route) => route.abort(), { times: 1 });
  await chooseView(figure, "Learned edges");
  await expect(alert).toContainText("Could not download");
  await press(figure, "Try again");
  await expect(heading(figure, "Dead leaves")).toBeVisible();
});

test("a new start or a new photo waits at step 0", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=train&count=1");
  const changes = [
    () => press(figure, "New start"),
    () => figure.getByRole("combobox", { name: "Photo" }).selectOption("Cat"),
  ];
  for (const change of changes) {
    await set(figure, { steps: 100 });
    await expect(heading(figure, /After [1-9]/)).toBeVisible();
    await change();
    await settled(figure);
    await expect(heading(figure, "After 0 steps")).toBeVisible();
    expect(await stateOf(figure)).toMatchObject({ steps: 0, playing: false });
  }
});

test("the latest trained mixture is on show, and a link brings it back or says why not", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=train&count=3&steps=2");
  const components = componentsIn(figure);
  await press(figure, "Explore it");
  await expect(components).toHaveCount(3);
  await press(figure, "Train your own");
  await figure.getByRole("slider", { name: "Components" }).fill("5");
  await press(figure, "Step");
  await press(figure, "Components");
  await expect(components).toHaveCount(5);

  await settled(figure);
  const eigenvectors = await levelsOf(figure, "Eigenvectors");
  await press(figure, "Draw again");
  await press(figure, "Link");
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(components).toHaveCount(5);
  await settled(figure);
  expect(await levelsOf(figure, "Eigenvectors")).toEqual(eigenvectors);

  await press(figure, "Train your own");
  await open(figure, "photo", "www/samples/chelsea.png");
  await expect(figure.getByText("chelsea.png, in grey")).toBeVisible();
  await press(figure, "Explore it");
  await press(figure, "Embed");
  await expect(page.getByRole("dialog")).toContainText("others will see the bundled one");
  await expect(page.getByLabel("Snippet")).not.toHaveValue(/trained|data:/);
});

test("another view's new seed and photo leave the training as it was", async ({ page }) => {
  const { figure } = await openFigure(page, "mixture", "view=train&count=2&steps=3");
  await settled(figure);
  const trained = await readFile(await downloadModel(figure));
  // A bad file's error goes when the view is left.
  await open(figure, "model", "LICENSE");
  await expect(figure.getByRole("alert")).toBeVisible();
  await press(figure, "Explore it");
  await expect(figure.getByRole("alert")).toBeHidden();
  await press(figure, "Draw again");
  await chooseView(figure, "On a photo");
  await figure.getByRole("combobox", { name: "Photo" }).selectOption("Cat");
  await chooseView(figure, "Train your own");
  await expect(heading(figure, "After 3 steps")).toBeVisible();
  expect((await readFile(await downloadModel(figure))).equals(trained)).toBe(true);
});
