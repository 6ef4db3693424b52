// A blog on one loopback server embeds figures from another, with the snippets of the docs and of the Embed button.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { blog, docs, farDown, host, loaded, loader, openPost, serveBlog, styled } from "./blog.mjs";
import { demos, press } from "./teaching.mjs";
import { watchRequests } from "./visitor.mjs";

serveBlog();

test("the docs' element loads under the docs' policy, and their script drives it", async ({ page }) => {
  const said = page.waitForEvent("console", (line) => line.text() === "Seed 8");
  const faults = await openPost(page, docs.element, docs.drive);
  await said;
  const figure = page.locator("#figure");
  await expect(figure).toHaveAttribute("grid", "4");
  await expect(figure.getByRole("button")).toHaveText(["Draw again"]);
  await figure.evaluate((element) => element.reset());
  await expect(figure).toHaveAttribute("seed", "7");
  expect(page.url()).toBe(blog.url);
  expect(faults).toEqual([]);
});

test("the docs' sandboxed frame runs, and the page follows its height", async ({ page }) => {
  const faults = await openPost(page, docs.frame, docs.followHeight);
  const figure = page.frameLocator("iframe").locator("patchprior-mixture");
  await loaded(figure);
  await expect(figure.locator("canvas").first()).toBeVisible();
  const spare = async () =>
    (await page.locator("iframe").getAttribute("height")) - (await figure.boundingBox()).height;
  await expect.poll(async () => Math.abs(await spare())).toBeLessThanOrEqual(1);
  expect(faults).toEqual([]);
});

test("nothing heavy loads before a figure is near, and mixtures share an engine and need no codec", async ({
  page,
}) => {
  const requests = watchRequests(page);
  const files = () =>
    requests.filter((url) => url.startsWith(host.url)).map((url) => url.replace(host.url, "dist/"));
  const figures =
    '<patchprior-mixture></patchprior-mixture><patchprior-mixture view="samples"></patchprior-mixture>';
  await openPost(page, `${loader()}${farDown}${figures}${farDown}<patchprior-denoise></patchprior-denoise>`);
  // Observers are called in the order in which they were made, so this one follows the script's.
  await page.evaluate(
    () => new Promise((done) => new IntersectionObserver(() => done()).observe(document.body)),
  );
  expect(files().join()).not.toContain("/element-");
  expect(files().reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0)).toBeLessThan(40_000);

  for (const figure of await page.locator("patchprior-mixture").all()) {
    await figure.scrollIntoViewIfNeeded();
    await loaded(figure);
  }
  const heavy = files()
    .filter((file) => /\.(wasm|safetensors)$/.test(file))
    .sort();
  expect(heavy).toEqual(
    [/engine.*wasm/, /gmm-8/, /pca-gaussian-8/].map((name) => expect.stringMatching(name)),
  );
});

test("an embedded denoiser works, leaves the wheel to the page and ignores the page's styles", async ({
  page,
}) => {
  const hostile = `* { font: 40px serif !important; text-transform: uppercase; color: red !important }
    button { display: none }`;
  const post = `${loader()}<patchprior-denoise sample="coffee"></patchprior-denoise>${farDown}`;
  const faults = await openPost(page, post, styled(hostile));
  const status = page.locator(".status [role=status]");
  await expect(status).toHaveText("Done");
  await expect(status).toHaveCSS("font-size", "14px");
  await expect(status).toHaveCSS("text-transform", "none");
  await expect(status).not.toHaveCSS("color", "rgb(255, 0, 0)");
  await page.mouse.move(300, 300);
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(100);
  await expect(page.locator(".level")).toHaveText("100%");
  expect(faults).toEqual([]);
});

test("both snippets of the Embed button reproduce the state, and fall back on a picture", async ({
  page,
  browser,
}) => {
  await page.goto(`${host.url}mixture.html?view=samples`);
  await press(page, "Draw again");
  await press(page, "Embed");
  await page.getByRole("checkbox", { name: "Views" }).uncheck();
  const frame = await page.getByLabel("Snippet").inputValue();
  await press(page, "Script and element");
  const element = await page.getByLabel("Snippet").inputValue();

  const faults = await openPost(page, element + frame);
  for (const place of [page, page.frameLocator("iframe")]) {
    const figure = place.locator("patchprior-mixture");
    if (place !== page) await page.locator("iframe").scrollIntoViewIfNeeded();
    await loaded(figure);
    expect(await figure.evaluate(({ state }) => [state.view, state.seed])).toEqual(["samples", 2]);
    await expect(figure.getByRole("group", { name: "View" })).toBeHidden();
  }
  expect(faults).toEqual([]);

  const feed = await browser.newPage({ javaScriptEnabled: false });
  await feed.goto(blog.url);
  const widths = await feed.getByRole("img").evaluateAll((pictures) => pictures.map((it) => it.naturalWidth));
  expect(widths).toEqual([720, 720]);
  await feed.close();
});

test("a user's own photo stays out of a snippet, and a reload says what stands in for it", async ({
  page,
}) => {
  await page.goto(`${host.url}mixture.html?view=photo`);
  await page.getByLabel("Open a photo").setInputFiles("www/samples/chelsea.png");
  await expect(page.getByRole("option", { name: "Your photo" })).toBeAttached();
  await press(page, "Embed");
  await expect(page.getByLabel("Snippet")).toHaveValue(/<iframe/);
  await expect(page.getByLabel("Snippet")).not.toHaveValue(/data:|standin/);
  const notice = page.getByText("one of ours stands in");
  await expect(notice).toBeHidden();
  await expect(page).toHaveURL(/standin=true/);
  await page.reload();
  await expect(notice).toBeVisible();
});

test("a figure loads in any shadow root, and keeps the keys that it uses from the page", async ({ page }) => {
  const figureOf = (id) =>
    `<patchprior-statistics id="${id}" view="ellipses" panel="ellipses" playing="false"></patchprior-statistics>`;
  const declared = `<div><template shadowrootmode="open">${figureOf("early")}</template></div>`;
  await openPost(page, `${loader()}<p id="host"></p>${declared}`);
  await loaded(page.locator("#early"));
  await page.locator("#host").evaluate((host, figure) => {
    host.attachShadow({ mode: "open" }).innerHTML = figure;
    window.heard = [];
    document.addEventListener("keydown", ({ key }) => heard.push(key));
  }, figureOf("late"));
  const figure = page.locator("#late");
  await loaded(figure);
  await figure.getByRole("button", { name: "Step" }).press("ArrowRight");
  await expect(figure).toHaveAttribute("steps", "1");
  await figure.getByRole("slider", { name: "Pixels apart" }).press("ArrowRight");
  await page.keyboard.press("n");
  expect(await page.evaluate(() => heard)).toEqual(["n"]);
});

test("an error is in view, however far down its control is, and goes with its view", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 500 });
  await page.goto(`${host.url}mixture.html?view=photo`);
  const picker = page.getByLabel("Open a photo");
  await picker.focus();
  await picker.setInputFiles("LICENSE");
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await page.locator("patchprior-mixture").evaluate((figure) => figure.set({ view: "samples" }));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the docs name every attribute, view, panel and control of every element", async ({ page }) => {
  const sections = readFileSync("docs/elements.md", "utf8").split("\n## ");
  for (const demo of demos) {
    await page.goto(`${host.url}frame.html?demo=${demo}`);
    const names = await page
      .locator(`patchprior-${demo}`)
      .evaluate(({ kind: { fields, allFields, allControls, views = {} } }) => [
        ...Object.keys({ ...allFields, ...allControls }),
        ...Object.values(views).flatMap(({ panels }) => Object.keys(panels)),
        ...fields.view.options.map(([view]) => view),
      ]);
    const headings = ["Every element", `\`<patchprior-${demo}>\``];
    if (demo === "mixture" || demo === "compare") headings.push("The mixture and the comparison");
    const text = sections.filter((section) => headings.includes(section.split("\n")[0])).join();
    const missing = names.filter((name) => !text.includes(`\`${name}\``));
    expect.soft(missing, demo).toEqual([]);
  }
});

test("an attribute that is set before a figure has loaded is not what it resets to", async ({ page }) => {
  await openPost(page, `${loader()}${farDown}<patchprior-compare side="16"></patchprior-compare>`);
  const figure = page.locator("patchprior-compare");
  await figure.evaluate((element) => {
    element.setAttribute("scale", "paired");
    element.setAttribute("side", "8");
    element.scrollIntoView();
  });
  await loaded(figure);
  const state = () => figure.evaluate(({ state }) => [state.scale, state.side]);
  expect(await state()).toEqual(["paired", 8]);
  await figure.evaluate((element) => element.reset());
  expect(await state()).toEqual(["absolute", 16]);
});
