// The Embed dialog, and its iframes on a blog that runs no script.

import { expect, test } from "@playwright/test";
import { farDown, host, loaded, openPost, serveBlog, styled } from "./blog.mjs";
import { chooseView } from "./menus.mjs";
import { demos, press, settled } from "./teaching.mjs";
import { scaleOf } from "./visitor.mjs";

serveBlog();

const snippetOf = (page) => page.getByLabel("Snippet").inputValue();
const heightOf = (snippet) => Number(snippet.match(/height="(\d+)"/)[1]);

async function openDialog(page, path) {
  await page.goto(host.url + path);
  await press(page, "Embed");
}

/** How many grey levels the middle of the dialog's still picture has. */
const levelsInStill = (page) =>
  page.getByAltText("How it will look").evaluate(async (still) => {
    await still.decode();
    const context = new OffscreenCanvas(still.naturalWidth, still.naturalHeight).getContext("2d");
    context.drawImage(still, 0, 0);
    return new Set(context.getImageData(60, 110, 600, 100).data).size;
  });

// Embed is pressed as soon as it shows, while the figure is still loading.
for (const demo of demos) {
  test(`the default iframe of ${demo} fits a narrow and a usual column`, async ({ page }) => {
    await openDialog(page, demo === "denoise" ? "?sample=coffee" : `${demo}.html`);
    const snippet = await snippetOf(page);
    expect(heightOf(snippet)).toBeGreaterThan(500);
    expect(await levelsInStill(page)).toBeGreaterThan(200);

    await openPost(page, snippet, styled("body { margin: 0 }"));
    const figure = page.frameLocator("iframe").locator(`patchprior-${demo}`);
    await loaded(figure);
    const scaleIfInside = (element) => {
      const { bottom, width } = element.getBoundingClientRect();
      const inside = Math.max(bottom, document.documentElement.scrollHeight) <= innerHeight + 1;
      return inside ? width / element.offsetWidth : 0;
    };
    for (const [width, least] of [
      [700, 0.99],
      [320, 0.91],
    ]) {
      await page.setViewportSize({ width, height: 720 });
      await expect.poll(() => figure.evaluate(() => innerWidth)).toBe(width);
      await expect.poll(() => figure.evaluate(scaleIfInside), `at ${width}`).toBeGreaterThan(least);
      await expect(figure.getByRole("link", { name: /\(\d{4}/ }).first()).toBeVisible();
    }
  });
}

test("in the default iframe, a taller view stays legible, and Present and Copy work", async ({
  page,
  context,
}) => {
  await openDialog(page, "mixture.html?view=samples");
  await openPost(page, await snippetOf(page), styled("iframe { width: 340px; height: 640px }"));
  const figure = page.frameLocator("iframe").locator("patchprior-mixture");
  await chooseView(figure, "On a photo");
  await figure.getByRole("combobox", { name: "Panel" }).selectOption("Shrinkage");
  await expect(figure.locator(".plot > svg")).toBeInViewport({ ratio: 0.99 });
  expect(await scaleOf(figure)).toBeGreaterThan(11 / 12);
  await chooseView(figure, "Samples");

  await press(figure, "Link");
  const link = await figure.getByRole("textbox", { name: "Link" }).inputValue();
  await press(figure, "Copy");
  await context.grantPermissions(["clipboard-read"]);
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await press(figure, "Close");

  // Without `allow`, a figure has only its own frame to present in.
  for (const allow of ["fullscreen", ""]) {
    await page
      .locator("iframe")
      .evaluate((frame, allow) => Object.assign(frame, { allow, src: frame.src }), allow);
    await expect(figure).toHaveAttribute("view", "samples");
    await press(figure, "Present");
    await expect.poll(() => figure.evaluate((element) => element.matches(":fullscreen"))).toBe(allow !== "");
    await expect(figure.locator(".slide canvas").first()).toBeInViewport({ ratio: 0.99 });
    await press(figure, "Stop presenting");
  }
});

test("the dialog offers what the view has, warns of a local address, and can leave out the still", async ({
  page,
}) => {
  await openDialog(page, "mixture.html?view=samples");
  const whole = await snippetOf(page);
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText(/local address.*non-commercial/s);
  await expect(dialog.getByRole("checkbox", { name: "Number of samples" })).toBeVisible();
  await expect(dialog.getByRole("checkbox", { name: /Training|Layers/ })).toHaveCount(0);
  await dialog.getByRole("checkbox", { name: /Still picture \(\d+ kB/ }).uncheck();
  await dialog.getByRole("checkbox", { name: "Views" }).uncheck();
  await expect.poll(async () => heightOf(await snippetOf(page))).toBeLessThan(heightOf(whole) - 40);
  expect((await snippetOf(page)).length).toBeLessThan(1000);
  await press(dialog, "Markdown");
  await expect(page.getByLabel("Snippet")).toHaveValue(
    /^\[!\[.+\]\(patchprior-mixture\.png\)\]\(http.+view=samples.*\)$/,
  );
});

test("the dialog picks a panel and a theme without changing the figure, in an older Safari too", async ({
  page,
}) => {
  await page.addInitScript(() => delete Element.prototype.checkVisibility);
  await page.goto(`${host.url}compare.html?view=scores`);
  await settled(page);
  await page.evaluate(() => addEventListener("patchprior-change", () => (document.title = "Changed")));
  await page.getByRole("button", { name: "Embed" }).dblclick();
  await page.getByRole("combobox", { name: "Panel" }).selectOption("Denoising");
  await press(page, "Dark");
  await page.getByRole("checkbox", { name: "Captions" }).uncheck();
  await expect(page.getByLabel("Snippet")).toHaveValue(
    /panel=denoising&amp;theme=dark&amp;captions=false.*data:image/s,
  );
  await expect(page.locator("dialog")).toHaveCount(1);
  await press(page, "Close");
  await expect(page.locator("dialog")).toHaveCount(0);
  await expect(page.locator("patchprior-chart .plot > svg")).toHaveCount(2);
  await expect(page).not.toHaveTitle("Changed");
});

test("the dialog opens in view inside a tall iframe", async ({ page }) => {
  const iframe = `<iframe src="${host.url}frame.html?demo=compare" width="700" height="4000"></iframe>`;
  await openPost(page, iframe + farDown);
  const frame = page.frameLocator("iframe");
  await settled(frame);
  await press(frame, "Embed");
  await expect(frame.getByRole("button", { name: "Close" })).toBeInViewport({ ratio: 1 });
  const { y } = await frame.getByRole("button", { name: "Close" }).boundingBox();
  expect(y >= 0 && y < 720).toBe(true);
});

test("an iframe on a dark page has no white corners and no white slab", async ({ page }) => {
  const cases = [
    { scheme: "dark", reader: "dark", theme: "auto" },
    { scheme: "dark", reader: "light", theme: "dark" },
    { scheme: "dark", reader: null, theme: "auto" },
    { scheme: "normal", reader: "dark", theme: "auto" },
    { scheme: "normal", reader: "light", theme: "dark" },
    { scheme: "normal", reader: "light", theme: "auto" },
  ];
  for (const { scheme, reader, theme } of cases) {
    await page.emulateMedia({ colorScheme: reader });
    const address = `${host.url}frame.html?demo=compare&panel=denoising&controls=none&captions=false&theme=${theme}`;
    const iframe = `<iframe src="${address}" width="400" height="600" frameborder="0"></iframe>`;
    await openPost(page, iframe, styled(`:root { color-scheme: ${scheme}; background: #222 }`));
    await settled(page.frameLocator("iframe"));
    const shot = [...(await page.locator("iframe").screenshot())];
    const levels = await page.evaluate(async (bytes) => {
      const context = new OffscreenCanvas(400, 600).getContext("2d");
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      return [context.getImageData(1, 1, 1, 1).data[0], context.getImageData(200, 590, 1, 1).data[0]];
    }, shot);
    expect.soft(Math.max(...levels), `${scheme} page, ${reader} reader, ${theme} theme`).toBeLessThan(70);
  }
});
