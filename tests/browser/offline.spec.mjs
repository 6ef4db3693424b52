// Working without a network: the one-file edition from disk, and the site after one visit.

import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { serve } from "../../tools/serve.mjs";
import { save } from "./denoiser.mjs";
import { exercise, liveViews } from "./exercise.mjs";
import { watchRequests } from "./visitor.mjs";

const dist = new URL("../../dist/", import.meta.url);

test.describe("the offline edition", () => {
  const edition = new URL("patchprior-offline.html", dist);
  test.use({ offline: true });

  test("is at most 15 MB, opens on the denoiser, saves, and says what it leaves out", async ({ page }) => {
    expect(statSync(edition).size).toBeLessThanOrEqual(15e6);
    await page.goto(`${edition}?sample=coffee`);
    await expect(page.getByRole("contentinfo")).toContainText("everything but the 16×16 priors");
    expect((await save(page)).bytes.length).toBeGreaterThan(10_000);
    await page.getByRole("link", { name: "Playground" }).click();
    const card = page.getByRole("link", { name: "The components" });
    await card.scrollIntoViewIfNeeded();
    await expect(card.locator("img")).toHaveJSProperty("naturalWidth", 320);
    await card.click();
    expect(await page.evaluate(exercise, ["mixture"])).toBe("works");
  });

  test("holds the articles, whose links stay inside it", async ({ page }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    const strays = (links) =>
      links
        .map(({ href }) => href)
        .filter((href) => !href.startsWith("https:") && !href.includes("offline.html"));
    for (const name of ["lesson", "exercises", "perception", "reproduces", "tour"]) {
      await page.goto(`${edition}?page=${name}`);
      await expect(page.locator("article h1")).toBeVisible();
      expect(await page.locator("a").evaluateAll(strays), name).toEqual([]);
    }
    await page.getByRole("link", { name: "Neighbours agree" }).click();
    await page.getByRole("button", { name: "passes" }).click();
    await expect(page.locator("#neighbours .reading")).toContainText(/Gaussian 0\.[6-9]/);
    await page.getByRole("link", { name: "look at all its components" }).click();
    await expect(page).toHaveURL(`${edition}?demo=mixture&view=components`);
  });

  for (const [demo, view] of Object.entries(liveViews)) {
    test(`runs ${demo} from disk with no other request`, async ({ page }) => {
      const requests = watchRequests(page);
      await page.goto(`${edition}?demo=${demo}&${view}`);
      expect(await page.evaluate(exercise, [demo])).toBe("works");
      expect(requests.filter((url) => !/^(data|blob):/.test(url))).toHaveLength(1);
    });
  }
});

test.describe("the site", () => {
  test.use({ serviceWorkers: "allow" });

  const controlled = (page) =>
    page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

  test("after one visit to one page, runs if the server answers 502, hangs or is gone", async ({ page }) => {
    let answer = (_request, _response, next) => next();
    const server = await serve({ base: "/class/", intercept: (...call) => answer(...call) });
    const run = async (demo) => {
      await page.goto(`${server.url}${demo === "denoise" ? "" : `${demo}.html`}?${liveViews[demo]}`);
      expect(await page.evaluate(exercise, [demo]), demo).toBe("works");
    };
    await page.goto(`${server.url}?sample=coffee`);
    await controlled(page);
    for (answer of [(_, response) => response.writeHead(502).end(), () => {}]) await run("mixture");
    await server.close();
    for (const demo of Object.keys(liveViews)) await run(demo);
  });

  test("shows an update on the next load, and keeps that version alone for offline use", async ({
    page,
  }, info) => {
    const folder = info.outputPath("site");
    cpSync(dist, folder, { recursive: true });
    const edit = (file, change) =>
      writeFileSync(`${folder}/${file}`, change(readFileSync(`${folder}/${file}`, "utf8")));
    const server = await serve({ folder });
    await page.goto(`${server.url}mixture.html`);
    await controlled(page);
    const cacheNames = () => page.evaluate(() => caches.keys());
    const [first] = await cacheNames();

    edit("mixture.html", (text) => text.replace("<title>", "<title>Updated "));
    edit("service-worker.js", (text) => text.replaceAll(/[0-9a-f]{64}/g, "second"));
    await page.reload();
    await expect(page).toHaveTitle(/^Updated/);
    await expect.poll(cacheNames).toEqual([first.replace(/\w+$/, "second")]);

    await server.close();
    await page.reload();
    await expect(page).toHaveTitle(/^Updated/);
    expect(await page.evaluate(exercise, ["mixture"])).toBe("works");
  });
});
