// The tour's prose drives its figures, the lesson's links work, and the exercises' answers are what the figures show.

import { expect, test } from "@playwright/test";
import { demos, levelsOf, press, settled } from "./teaching.mjs";
import { holdDownload, scaleOf } from "./visitor.mjs";

test.use({ reducedMotion: "reduce" });

test("the tour uses no term before it defines it, and every cue and link asks for what its figure has", async ({
  page,
}) => {
  await page.goto("tour.html");
  await expect(page.locator("#erase [role=status]")).toContainText("Off by");
  // Only figures near the screen have started.
  expect(await page.locator(".stage [aria-busy]").count()).toBeLessThanOrEqual(2);

  const early = await page.locator("article").evaluate((article) => {
    const before = new Range();
    before.setStart(article, 0);
    const terms = [...article.querySelectorAll("dfn")].filter((term) => {
      // A chapter's title, and the list of titles, may name what is to come.
      before.setEndBefore(term);
      const earlier = before.cloneContents();
      for (const title of earlier.querySelectorAll("h2, nav")) title.remove();
      const stem = term.textContent.replace(/s$/, "");
      return new RegExp(`\\b${stem}s?\\b`, "i").test(earlier.textContent.replace(/\s+/g, " "));
    });
    const explained = [...article.querySelectorAll("abbr[title]")].map((word) => word.textContent);
    const acronyms = article.textContent.match(/\b[A-Z]{2,}\b/g) ?? [];
    return [
      ...terms.map((term) => term.textContent),
      ...acronyms.filter((word) => !explained.includes(word)),
    ];
  });
  expect(early).toEqual([]);

  const links = [];
  for (const name of ["tour", "perception", "playground", "reproduces", "lesson", "exercises"]) {
    const source = await (await page.request.get(`${name}.html`)).text();
    for (const [, href] of source.matchAll(/href="(\w+\.html\?[^"]+)"/g))
      links.push(href.replaceAll("&amp;", "&"));
  }
  expect(links.length).toBeGreaterThan(60);
  expect(await faultsOf(page, [])).toEqual([]);
  // A link to a chapter that has moved follows it.
  await page.goto("about:blank");
  await page.goto("tour.html#occlusion");
  await expect(page).toHaveURL(/perception.html#occlusion/);
  expect(await faultsOf(page, links)).toEqual([]);
});

/** The figures and cues of an article, and those of `links`, that ask for something that their element lacks. */
function faultsOf(page, links) {
  return page.evaluate(
    async ([links, demos]) => {
      const figures = [...document.querySelectorAll(".stage > *")];
      for (const demo of demos) {
        const probe = document.body.appendChild(document.createElement(`patchprior-${demo}`));
        probe.scrollIntoView();
        await customElements.whenDefined(probe.localName);
        probe.remove();
      }
      const allows = (tag, settings) =>
        [...new URLSearchParams(settings)].every(
          ([name, text]) => customElements.get(tag).allFields[name]?.parse(text) !== undefined,
        );
      const isSetting = ({ name }) => !["id", "style", "tabindex"].includes(name);
      const wrongFigures = figures.filter((figure) => {
        const attributes = [...figure.attributes].filter(isSetting).map(({ name, value }) => [name, value]);
        return !allows(figure.localName, attributes);
      });
      const wrongCues = [...document.querySelectorAll(".cue")].filter((cue) => {
        const figure = document.getElementById(cue.getAttribute("aria-controls"));
        const { set, call } = cue.dataset;
        return !allows(figure.localName, set) || (call && !(call in figure));
      });
      const wrongLinks = links.filter((link) => !allows(...`patchprior-${link}`.split(".html")));
      const lost = [...document.querySelectorAll("a[href^='#']")].filter(
        ({ hash }) => !document.querySelector(hash),
      );
      return [
        ...wrongFigures.map(({ id }) => id),
        ...[...wrongCues, ...lost].map((node) => node.textContent),
        ...wrongLinks,
      ];
    },
    [links, demos],
  );
}

test("a cue and the whole of its figure are in view together, on a phone too, as is the whole menu", async ({
  page,
}) => {
  await page.goto("tour.html#bayes");
  const figure = page.locator("#bayes .stage > *");
  await settled(figure);
  for (const [width, height] of [
    [1280, 720],
    [390, 664],
  ]) {
    await page.setViewportSize({ width, height });
    for (const name of ["those nearby", "one Gaussian"]) {
      const cue = page.locator("#bayes").getByRole("button", { name });
      await cue.evaluate((cue) => cue.scrollIntoView({ block: "end" }));
      await cue.click();
      await expect(figure).toBeInViewport({ ratio: 0.99 });
      await expect(cue).toBeInViewport({ ratio: 0.9 });
    }
  }
  await expect(figure).toHaveAttribute("count", "1");

  await page.evaluate(() => scrollTo(0, 0));
  const menu = page.getByRole("navigation", { name: "Site" }).getByRole("link");
  await expect(menu).toHaveText(["Denoise", "How it works", "Playground", "Teach"]);
  for (const link of await menu.all()) await expect(link).toBeInViewport({ ratio: 1 });
});

test("the tour's strip follows the prior, and its leaves fall after the spectrum", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await page.goto("tour.html#neighbours");
  const strip = page.locator("#neighbours .strip");
  /** The mean step between neighbouring pixels, in grey levels. */
  const roughness = async (name) => {
    await expect(strip.getByRole("img", { name })).toBeInViewport({ ratio: 1 });
    const levels = (await levelsOf(strip, name)).flat();
    return (
      levels.reduce((sum, level, at) => sum + (at % 8 ? Math.abs(level - levels[at - 1]) : 0), 0) /
      levels.length
    );
  };
  const white = await roughness("White noise");
  expect(await roughness("Real patches")).toBeLessThan(white);
  await press(page, "passes,");
  expect(await roughness("Gaussian")).toBeLessThan(0.8 * white);

  const leaves = page.locator("#leaves");
  await press(leaves, "power spectrum");
  await press(leaves, "Let them fall.");
  await expect(leaves.getByRole("heading", { name: /^Leaves/ })).toBeVisible();
});

test("Tab reaches every figure of the tour at 200%, even before their code has arrived", async ({ page }) => {
  await page.setViewportSize({ width: 640, height: 360 });
  const release = await holdDownload(page, "assets/element-*.js");
  await page.goto("tour.html");
  await expect(page.locator(".stage > [tabindex='0']")).toHaveCount(await page.locator(".stage").count());
  const figure = page.locator("#pairs .stage > *");
  await page.getByRole("link", { name: "Where next" }).focus();
  await page.keyboard.press("Tab");
  await expect(figure).toBeFocused();
  release();
  await settled(figure);
  await page.keyboard.press("Tab");
  await expect(figure.getByRole("slider", { name: "Pixels apart" })).toBeFocused();
  expect(await scaleOf(figure)).toBeGreaterThan(11 / 12);
});

test("the lesson runs from slide to slide, and its links present by themselves", async ({ page }) => {
  await page.goto("lesson.html");
  await press(page, "Start the class");
  const slides = page.getByRole("dialog");
  await expect(slides.locator("patchprior-restore .frame.slide")).toBeVisible();
  await slides.getByRole("button", { name: "Next" }).press("Enter");
  await expect(slides.locator("patchprior-statistics .frame")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(slides).toContainText("3 of 14");
  await page.keyboard.press("PageUp");
  await press(slides, "Next");
  await expect(slides).toContainText("3 of 14");
  await settled(slides);
  await expect(slides.locator("patchprior-statistics")).toHaveAttribute("count", "1");
  await expect(slides.locator(".frame")).toBeInViewport({ ratio: 0.99 });
  await page.keyboard.press("Escape");
  await expect(slides).toBeHidden();
  await page.getByRole("link", { name: "Heavy tails" }).click();
  await expect(page.locator(".frame.slide .reading")).toBeInViewport();
});

/** What to read off the figure of each of an exercise's links, from its text and from the details of its events. */
const reading = (pattern) => (text) => text.match(pattern)?.slice(1);
/** The photo's number is the same in every link, so only the first gives it. */
const photoAndPrior = (text, _, link) =>
  reading(/Photo ×?([\d.]+), \D+([\d.]*\d)/)(text)?.slice(link > 0 ? 1 : 0);
const readers = {
  erased: reading(/Off by ([\d.]+)/),
  bayes: reading(/Its average\. (\d+) and (\d+)/),
  tails: photoAndPrior,
  bowtie: photoAndPrior,
  mixture: (_, { step }) => step && [step.at(-1).bits],
  shrinkage: (_, { explain }) => explain && [explain.at(-1).gains.filter((gain) => gain > 0.5).length],
  denoiser: (_, { result }) => result?.length === 4 && result.map(({ psnr }) => psnr),
  gibbs: reading(/worth about (\d+).*?about (\d+)/),
  completion: reading(/holds (-?[\d.]+)%/),
};

test("every bold number in the exercises' answers is what the linked figure shows", async ({ page }) => {
  await page.goto("exercises.html");
  const exercises = await page.locator("article h2").evaluateAll((titles) =>
    titles.map((title) => {
      const task = title.nextElementSibling.nextElementSibling;
      const links = [...task.querySelectorAll("a")].map((link) => link.getAttribute("href"));
      const answers = [...task.nextElementSibling.querySelectorAll("b")].map((number) => number.textContent);
      return { id: title.id, links, answers };
    }),
  );
  expect(exercises.map(({ id }) => id)).toEqual(Object.keys(readers));
  // One page serves for all the links, so that the engine and each model load once.
  await page.addScriptTag({ url: "patchprior.js", type: "module" });
  const show = (link) => {
    const [demo, search] = link.split(".html");
    const figure = document.createElement(`patchprior-${demo}`);
    for (const [name, value] of new URLSearchParams(search)) figure.setAttribute(name, value);
    figure.details = {};
    for (const name of ["step", "explain", "result"]) {
      figure.addEventListener(`patchprior-${name}`, ({ detail }) => {
        figure.details[name] = [...(figure.details[name] ?? []), detail];
      });
    }
    document.querySelector("main").replaceChildren(figure);
  };
  const figure = page.locator("main > *");
  for (const { id, links, answers } of exercises) {
    const shown = [];
    for (const [index, link] of links.entries()) {
      await page.evaluate(show, link);
      const read = async () => {
        const [busy, text, details] = await figure.evaluate(({ shadowRoot, details }) => {
          const view = shadowRoot?.querySelector(".view");
          const said = [...(view?.querySelectorAll(".finding, .reading, .terms, [role=status]") ?? [])];
          return [view?.ariaBusy !== "false", said.map((node) => node.textContent).join(" "), details];
        });
        return !busy && readers[id](text.replace(/\s+/g, " "), details, index);
      };
      await expect.poll(read, { message: link, intervals: [50] }).toBeTruthy();
      shown.push(...(await read()).map(Number));
    }
    // A number is right if it is within one in its last digit.
    const marked = shown.map((value, index) => {
      const digits = answers[index]?.split(".")[1]?.length ?? 0;
      const isNear = Math.abs(value.toFixed(digits) - answers[index]) < 1.01 * 10 ** -digits;
      return isNear ? answers[index] : String(value);
    });
    expect.soft(marked, id).toEqual(answers);
  }
});
