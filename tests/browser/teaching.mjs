// Opening the teaching figures, and reading what they show.

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import { exportFrom } from "./menus.mjs";

export const demos = Object.keys(JSON.parse(await readFile("www/pages/demos.json", "utf8")));
export const teachingDemos = demos.filter((demo) => demo !== "denoise");

/** Waits until the figure has no work under way. An assertion would poll, and so wait up to half a second longer. */
export function settled(figure) {
  return figure.locator("[aria-busy]").evaluate(async (view) => {
    while (view.getAttribute("aria-busy") !== "false")
      await new Promise((resolve) => new MutationObserver(resolve).observe(view, { attributes: true }));
  });
}

/** `expect.poll`, without its pauses that grow to a second. */
export const poll = (read, message) => expect.poll(read, { message, intervals: [100] });

export const set = (figure, changes) => figure.evaluate((element, changes) => element.set(changes), changes);
export const stateOf = (figure) => figure.evaluate((element) => element.state);
export const heading = (figure, name) => figure.getByRole("heading", { name });

/** The picture on each of these canvases, as a data address. */
export const picturesOf = (canvases) =>
  canvases.evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));

/** Opens a demo's page. `requests` collects the addresses that it fetches. */
export async function openFigure(page, demo, parameters = "") {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(`${demo}.html?${parameters}`);
  const figure = page.locator(`patchprior-${demo}`);
  await figure.evaluate(async (element) => {
    await customElements.whenDefined(element.localName);
    await element.ready;
  });
  return { figure, requests };
}

/** The grey levels painted in each patch of the grid with this name. */
export function levelsOf(figure, name) {
  return figure
    .getByRole("img", { name, exact: true })
    .locator("canvas")
    .evaluateAll((canvases) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return [...data.filter((_, index) => index % 4 === 0)];
      }),
    );
}

/**
 * The detail of the first event of this name that follows `action` and satisfies `isAwaited`. Give that wherever
 * something else can fire the event too, such as earlier work or a scroll under the pointer.
 */
export async function eventAfter(figure, name, action, isAwaited = () => true) {
  const queue = await figure.evaluateHandle((element, name) => {
    const start = (stream) => element.addEventListener(name, ({ detail }) => stream.enqueue(detail));
    return new ReadableStream({ start }).getReader();
  }, `patchprior-${name}`);
  await action();
  for (;;) {
    const detail = await queue.evaluate(async (reader) => (await reader.read()).value);
    if (isAwaited(detail)) return detail;
  }
}

/** The name and the bytes of an entry in the Export menu, such as "CSV of Likelihood". */
export async function exported(figure, entry) {
  const download = await exportFrom(figure, entry);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

export function rowsOf(csv) {
  const lines = csv.toString().trim().split("\r\n");
  return lines.map((line) => line.split(","));
}

export const csvBy = async (figure, entry) => rowsOf((await exported(figure, entry)).bytes);

/** The points of one series of a chart, as lists of numbers. */
export async function seriesIn(figure, chart, name) {
  const rows = await csvBy(figure, `CSV of ${chart}`);
  return rows.filter((row) => row[0] === name).map((row) => row.slice(1).map(Number));
}

export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();
