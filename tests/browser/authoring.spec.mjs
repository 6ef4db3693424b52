// What an author does with the figures: one panel in their own style, files of it, and a figure of their own.

import { expect, test } from "@playwright/test";
import { codeBlocks, loaded, loader, openPost, serveBlog, styled } from "./blog.mjs";
import { chooseView } from "./menus.mjs";
import { exported, levelsOf, openFigure, settled } from "./teaching.mjs";

serveBlog();

test("the docs' one chart comes alone, in the page's own style", async ({ page }) => {
  const blocks = codeBlocks("embedding");
  const faults = await openPost(page, loader() + blocks("html")[2], styled(blocks("css")[0]));
  const figure = page.locator("patchprior-compare");
  await loaded(figure);
  await expect(figure.locator(".plot circle")).toHaveCount(3);
  await expect(figure.getByRole("button")).toHaveCount(0);
  await expect(figure.getByText("Our measurements")).toBeHidden();
  expect((await figure.boundingBox()).height).toBeLessThan(310);
  await expect(figure.locator(".frame")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  await expect(figure.locator(".frame")).toHaveCSS("border-top-width", "0px");
  await expect(figure.locator(".plot text").first()).toHaveCSS("font-family", "Georgia, serif");

  await figure.evaluate((element) => element.set({ captions: true, tables: true, controls: "model" }));
  await expect(figure.getByRole("button")).toHaveText(["Export", "Table"]);
  await expect(figure.getByText("Our measurements")).toBeVisible();
  await expect(figure.getByText("Choose models")).toHaveCSS("color", "rgb(162, 59, 42)");
  expect(faults).toEqual([]);
});

test("a chart saves as a drawing that stands alone, and a picture as a PNG of what is shown", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "mixture", "grid=4");
  await settled(figure);
  const png = await exported(figure, "PNG of Samples");
  expect(png.name).toBe("samples.png");
  const saved = await page.evaluate(
    async (bytes) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      context.drawImage(picture, 0, 0);
      const middleOf = (pixel) => (picture.width * (pixel + 0.5)) / 33;
      const levels = [0, 1, 2, 3].map(
        (pixel) => context.getImageData(middleOf(pixel), middleOf(0), 1, 1).data[0],
      );
      return { width: picture.width, levels };
    },
    [...png.bytes],
  );
  expect(saved).toEqual({ width: 1200, levels: (await levelsOf(figure, "Samples"))[0].slice(0, 4) });

  await chooseView(figure, "Learned edges");
  await settled(figure);
  const svg = await exported(figure, "SVG of Spectrum");
  expect([svg.name, svg.bytes.includes("var(")]).toEqual(["spectrum.svg", false]);
  await page.goto(`data:image/svg+xml;base64,${svg.bytes.toString("base64")}`);
  for (const text of ["Spectrum", "Learned", "Eigenvector"])
    await expect(page.locator("text", { hasText: text })).toBeVisible();
  await expect(page.locator('[aria-label="line"] path').first()).toHaveCSS("stroke", "rgb(0, 114, 178)");
});

test("the manual's own figure runs, and its posterior widens with the noise", async ({ page }) => {
  const blocks = codeBlocks("own-figure");
  const faults = await openPost(page, blocks("html")[0].replace(/<script.*/, ""), blocks("js")[0]);
  const spreadAt = async (sigma) => {
    await page.getByRole("slider").fill(String(sigma));
    await expect(page.getByText(`σ = ${sigma}`)).toBeVisible();
    const [first, second] = await levelsOf(page, "Draws from the posterior");
    return Math.hypot(...first.map((level, pixel) => level - second[pixel]));
  };
  await expect(page.locator(".plot rect")).toHaveCount(200);
  expect(await spreadAt(100)).toBeGreaterThan(3 * (await spreadAt(5)));
  expect(faults).toEqual([]);
});
