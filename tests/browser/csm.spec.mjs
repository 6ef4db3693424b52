// <patchprior-csm>, as a student would use it.

import { expect, test } from "@playwright/test";
import { loadCsm } from "patchprior";
import { mean, sum } from "../../www/demos/shared/numbers.ts";
import { chooseView } from "./menus.mjs";
import {
  csvBy,
  eventAfter,
  heading,
  levelsOf,
  openFigure,
  poll,
  press,
  seriesIn,
  set,
  settled,
  stateOf,
} from "./teaching.mjs";

/** The state that is shown at this step, once `action` has led there. */
const stepAfter = async (figure, action, step, updated) => {
  const isAwaited = (state) => state.steps === step && state.updated === (updated ?? state.updated);
  const { v, g, ...rest } = await eventAfter(figure, "step", action, isAwaited);
  return { ...rest, v: Object.values(v), g: Object.values(g) };
};
const stepsOf = (figure) => figure.evaluate((element) => element.state.steps);
const numbersIn = (text) =>
  text
    .replaceAll("−", "-")
    .match(/-?\d+(\.\d+)?/g)
    .map(Number);

async function picture(figure, name) {
  await settled(figure);
  return (await levelsOf(figure, name))[0].map((level) => level - 127.5);
}

function cosine(left, right) {
  const dot = (a, b) => sum(a.map((value, index) => value * b[index]));
  return dot(left, right) / Math.sqrt(dot(left, left) * dot(right, right));
}

test("the page opens on a chain that finds a grating, fits one screen and takes keys", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const { figure, requests } = await openFigure(page, "csm");
  await poll(() => stepsOf(figure)).toBeGreaterThan(0);
  await page.keyboard.press("r");
  await expect(heading(figure, "A blind first guess")).toBeVisible();
  for (const part of [".quartet", ".strengths", ".card"])
    await expect(figure.locator(part)).toBeInViewport({ ratio: 1 });
  const { contrast, orientation } = await stateOf(figure);
  const clean = await (await loadCsm()).stimulus("grating", { contrast, orientation });
  expect(Math.abs(cosine(await picture(figure, "The mean percept"), clean))).toBeLessThan(0.3);

  await page.keyboard.press("ArrowRight");
  await stepAfter(figure, () => page.keyboard.press("ArrowRight"), 11);
  await expect(heading(figure, "Draw the components")).toBeVisible();
  await stepAfter(figure, () => page.keyboard.press("ArrowLeft"), 1);
  await stepAfter(figure, () => set(figure, { steps: 360 }), 360);
  const likeness = async (name) => cosine(await picture(figure, name), clean);
  expect(await likeness("The mean percept")).toBeGreaterThan(0.2 + (await likeness("The stimulus")));
  expect(await likeness("The mean percept")).toBeGreaterThan(0.1 + (await likeness("The percept")));
  expect(requests.filter((url) => /photo.*\.wasm|contours/.test(url))).toEqual([]);
});

test("each step lights its node and shows its conditional, by button and by key", async ({ page }) => {
  const { figure } = await openFigure(page, "csm", "steps=0");
  await expect(heading(figure, "A first guess")).toBeVisible();
  // The defaults too have a link, which is not the bare address.
  expect(await figure.evaluate((element) => element.parameters)).toEqual({ view: "sampler" });
  const first = await stepAfter(figure, () => press(figure, "Step"), 1);
  await expect(figure.locator(".node.drawn")).toHaveAttribute("data-node", "v");

  const second = await stepAfter(figure, () => page.keyboard.press("ArrowRight"), 2);
  await expect(heading(figure, "Draw component 1")).toBeVisible();
  await expect(figure.locator(".node.drawn")).toHaveAttribute("data-node", "g");
  await expect(figure.locator("text.now")).toHaveText(`now ${Number(second.g[0].toPrecision(3))}`);
  await expect(figure.locator("text.was")).toHaveText(`was ${Number(first.g[0].toPrecision(3))}`);
  await expect(figure.getByText("its determinant").filter({ visible: true })).toHaveCount(1);

  expect(await stepAfter(figure, () => page.keyboard.press("ArrowLeft"), 1)).toEqual(first);
  expect(await stepAfter(figure, () => figure.evaluate((element) => element.step()), 2)).toEqual(second);
  await figure.evaluate((element) => element.sweep());
  await expect(figure.locator(".node.drawn")).toHaveAttribute("data-node", "z");
});

test("a link gives the chain that the library gives, and its traces export", async ({ page }) => {
  const link = "stimulus=plaid&orientation=20&seed=9&steps=60&watch=3,200";
  const { figure } = await openFigure(page, "csm", link);
  await settled(figure);
  const csm = await loadCsm();
  const chain = await csm.chain(await csm.stimulus("plaid", { orientation: 20 }), { seed: 9 });
  const { v, g, z } = (await Promise.all([1, 2, 3, 4, 5].map(() => chain.sweep())))[4];
  const [columns, ...rows] = await csvBy(figure, "CSV of Traces");
  expect(columns.join()).toBe("step,sweep,updated,new stimulus,z,g1,g2,g3,g4,g5,g6,g7,g8,g9,g10,v3,v200");
  expect(rows).toHaveLength(61);
  const values = [z, ...g, v[2], v[199]].map((value) => String(Number(value.toPrecision(7))));
  expect(rows[60]).toEqual(["60", "5", "z", "0", ...values]);

  await stepAfter(figure, () => set(figure, { steps: 5 }), 5);
  await stepAfter(figure, () => set(figure, { contrast: 0.2 }), 5, "jump");
  expect((await stepAfter(figure, () => figure.evaluate((element) => element.reset()), 60)).z).toBe(z);
});

test("new stimuli and held strengths are in the link and the traces, and Back undoes them", async ({
  page,
}) => {
  const { figure } = await openFigure(page, "csm", "steps=1");
  await settled(figure);
  const drawn = await stepAfter(figure, () => press(figure, "Step"), 2);
  await stepAfter(figure, () => press(figure, "Plaid"), 2, "jump");
  await stepAfter(figure, () => set(figure, { contrast: 0.2 }), 2, "jump");
  const free = await stepAfter(figure, () => set(figure, { steps: 14 }), 14);
  const before = await picture(figure, "The percept");
  const strength = figure.getByRole("slider", { name: "Strength of component 3" });
  const held = await stepAfter(figure, () => strength.fill("1"), 14, "clamp");
  expect(held.g).toEqual(free.g.with(2, 2));
  expect(cosine(before, await picture(figure, "The percept"))).toBeLessThan(0.9);
  const end = await stepAfter(figure, () => set(figure, { steps: 30 }), 30);
  expect(end.g[2]).toBe(2);
  expect((await stateOf(figure)).changes).toBe("2:stimulus=grating;contrast=1 14:clamp=");

  const traces = await csvBy(figure, "CSV of Traces");
  expect(traces).toHaveLength(1 + 31 + 2);
  expect(traces.slice(3, 5).map((row) => row.slice(0, 4).join())).toEqual(["2,1,g1,0", "2,1,jump,1"]);
  expect(Number(traces[3][5])).toBe(Number(drawn.g[0].toPrecision(7)));

  await expect(page).toHaveURL(/steps=30/);
  const { figure: shared } = await openFigure(page, "csm", new URL(page.url()).searchParams);
  await settled(shared);
  expect(await csvBy(shared, "CSV of Traces")).toEqual(traces);
  const goBack = (times) =>
    shared.evaluate((element, times) => Array.from({ length: times }, () => element.back()), times);
  expect(await stepAfter(shared, () => goBack(17), 14)).toEqual(free);
  expect(await stepAfter(shared, () => goBack(13), 2)).toEqual(drawn);
  expect(await stateOf(shared)).toMatchObject({ stimulus: "grating", contrast: 1, clamp: [], changes: "" });
});

test("the sliders act on the running chain, which pauses off screen", async ({ page }) => {
  // It starts one sweep short of the twenty that an effective sample size needs.
  const { figure } = await openFigure(page, "csm", "speed=fastest&steps=228");
  const before = await picture(figure, "The percept");
  await press(figure, "Play");
  await expect(figure.getByText(/sweeps are worth about \d+ independent draws/)).toBeVisible();
  const reached = await stepsOf(figure);
  await figure.getByRole("slider", { name: "Orientation" }).fill("90");
  await poll(() => stepsOf(figure)).toBeGreaterThan(reached + 48);

  await figure.evaluate(async (element) => {
    element.style.marginTop = "5000px";
    await new Promise((resolve) => new IntersectionObserver(resolve).observe(element));
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  });
  const hidden = await stepsOf(figure);
  // At this speed, a chain that was still playing would move in every other frame.
  await page.evaluate(async () => {
    for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
  });
  expect(await stepsOf(figure)).toBe(hidden);
  await figure.evaluate((element) => element.style.removeProperty("margin-top"));
  await poll(() => stepsOf(figure)).toBeGreaterThan(hidden);

  await press(figure, "Pause");
  const after = await picture(figure, "The percept");
  expect(cosine(after, await picture(figure, "The stimulus"))).toBeGreaterThan(0.85);
  expect(Math.abs(cosine(after, before))).toBeLessThan(0.2);
  const jumps = (await csvBy(figure, "CSV of Traces")).filter((row) => row[3] === "1");
  expect(jumps.map(([step]) => Number(step) >= reached)).toEqual([true]);
});

test("with reduced motion it plays only when asked", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { figure } = await openFigure(page, "csm", "playing=true");
  await expect(figure.getByRole("button", { name: "Play" })).toBeVisible();
  expect(await stepsOf(figure)).toBe(0);
  await press(figure, "Play");
  await poll(() => stepsOf(figure)).toBeGreaterThan(1);
});

test("a drawing, in the dark theme too, and a spot of a photo are stimuli", async ({ page }) => {
  const { figure } = await openFigure(page, "csm", "theme=dark");
  await press(figure, "Draw");
  await press(figure, "Clear");
  expect(Math.max(...(await picture(figure, "The stimulus")).map(Math.abs))).toBeLessThan(1);
  const pad = figure.getByRole("application");
  const { width } = await pad.boundingBox();
  const at = (x, y) => ({ x: ((x + 0.5) * width) / 24, y: ((y + 0.5) * width) / 24 });
  await pad.dragTo(pad, { sourcePosition: at(2, 8), targetPosition: at(20, 8) });
  await pad.press("Shift+ArrowRight");
  await expect(page).toHaveURL(/drawing=0{48}3ffffc0{90}/);
  expect((await picture(figure, "The percept"))[8 * 24 + 12]).toBeLessThan(-60);
  await expect(pad.locator("path")).toHaveCSS("fill", "rgb(77, 77, 77)");
  await expect(pad.locator("svg")).toHaveCSS("background-color", "rgb(204, 204, 204)");

  await press(figure, "Photo");
  const spot = figure.getByRole("slider", { name: "The spot to show the model" });
  await expect(spot).toBeVisible();
  const first = await picture(figure, "The stimulus");
  await spot.press("Shift+ArrowDown");
  const second = await picture(figure, "The stimulus");
  expect(cosine(first, second)).toBeLessThan(0.5);
  expect(cosine(second, await picture(figure, "The percept"))).toBeGreaterThan(0.8);
  expect(await stepsOf(figure)).toBe(0);
});

test("a line continues behind a bar that is dragged, by the components that expect it", async ({ page }) => {
  const { figure } = await openFigure(page, "csm", "view=occlusion&contrast=0.6");
  const maskOf = ({ covered }) => Object.values(covered).slice(0, 24).join("");
  /** The numbers of the sentence, once a run has finished in which the bar covers pixels 10 to 17 of a row. */
  const findingAfter = async (action) => {
    const isAwaited = ({ view, results }) =>
      view === "occlusion" && maskOf(results) === "000000000011111111000000";
    await eventAfter(figure, "result", action, isAwaited);
    await settled(figure);
    const [share, component] = numbersIn(await figure.locator(".finding").textContent());
    return { share, component };
  };
  const bar = figure.getByRole("slider", { name: "The bar’s place" });
  const { width } = await bar.boundingBox();
  const at = (x) => ({ x: (x * width) / 24, y: width / 4 });
  await bar.dragTo(bar, { sourcePosition: at(12), targetPosition: at(15) });
  await expect(bar).toHaveAttribute("aria-valuenow", "3");
  const thin = await findingAfter(() => bar.press("ArrowLeft"));
  expect(thin.share).toBeGreaterThan(60);
  expect((await picture(figure, "The mean percept"))[11 * 24 + 14]).toBeGreaterThan(40);
  await expect(figure.locator(".responsible")).toHaveAttribute("title", `Component ${thin.component}`);

  expect((await findingAfter(() => press(figure, "One component"))).share).toBeLessThan(thin.share / 2);
  await expect(figure.locator(".wall li")).toHaveCount(1);
  expect((await findingAfter(() => set(figure, { model: "ten", gap: "blank" }))).share).toBeLessThan(25);
});

test("many strokes, and another view's new seed, leave the chain's traces as they were", async ({ page }) => {
  const { figure } = await openFigure(page, "csm", "stimulus=drawing&method=hmc&steps=1");
  await figure.evaluate(async (element) => {
    for (let stroke = 1; stroke <= 28; stroke++) {
      element.set({ drawing: "f".repeat(stroke).padEnd(144, "0") });
      await element.updateComplete;
      element.set({ steps: stroke + 1 });
      await element.updateComplete;
    }
  });
  await settled(figure);
  const traces = await csvBy(figure, "CSV of Traces");
  expect(traces).toHaveLength(1 + 30 + 28);
  await expect(figure.getByText("too many changes for a link")).toBeVisible();
  await expect(page).not.toHaveURL(/changes|steps/);

  await chooseView(figure, "Variance");
  await press(figure, "Run again");
  await chooseView(figure, "Sampler");
  await settled(figure);
  expect(await csvBy(figure, "CSV of Traces")).toEqual(traces);
});

test("the illusory contour's time course is drawn as its trials come in", async ({ page }) => {
  const { figure } = await openFigure(page, "csm", "view=contour&stretch=hidden");
  const chart = figure.locator("patchprior-chart").first();
  await expect(chart).toContainText(/\d+ trials, lag [\d.]+ ± [\d.]+ sweeps/);
  await press(figure, "Control");
  await expect(chart).toContainText(/Driven cells: \d.*Cells in the gap: no clear rise/s);

  const single = await figure.getByText("In the gap the cell gives").textContent();
  const [handBuilt, learned, control] = numbersIn(single);
  expect([handBuilt > 25, Math.abs(learned) < 5, Math.abs(control) < 5], single).toEqual([true, true, true]);
  await press(figure, "Turn the discs");
  await expect(figure.getByRole("img", { name: /wedges face away/ })).toBeVisible();
});

/** A check for each experiment. It is given the numbers of the view's sentences, in order. */
const findings = {
  mixing: ([, gibbs, hmc]) => expect(hmc).toBeGreaterThan(3 * gibbs),
  tuning([, , lowest, highest, , , , narrowest, widest]) {
    expect([highest > 10 * lowest, widest < 1.15 * narrowest]).toEqual([true, true]);
  },
  async variance([, blank, strong, , , ...driven], figure) {
    expect(strong).toBeLessThan(blank / 5);
    const plotted = await seriesIn(figure, "Variance at each contrast", "The driven cell");
    expect([plotted[0], plotted.at(-1)].map(([, variance]) => Number(variance.toFixed(2)))).toEqual(driven);
  },
  async correlations([first, second], figure) {
    expect(Math.abs(first - second)).toBeGreaterThan(0.5);
    const title = `Horizontal line: r = ${first.toFixed(2).replace("-", "−")}`;
    // The points are z-scores, whose mean product is their correlation.
    const points = await seriesIn(figure, title, "Horizontal line");
    expect(Math.abs(mean(points.map(([x, y]) => x * y)) - first)).toBeLessThan(0.006);
  },
  async learning([closest, averaged, explained, lead, , advantage, error], figure) {
    expect([closest > 2 * averaged, explained > 0 && explained < 100]).toEqual([true, true]);
    expect(advantage).toBeGreaterThan(10 * error);
    const end = async (name) => (await seriesIn(figure, "Likelihood of unseen patches", name)).at(-1)[1];
    expect((await end("CSM")) - (await end("Finished control"))).toBeCloseTo(lead, 1);
  },
};

test("each experiment computes its result, and its sentence has its chart's numbers", async ({ page }) => {
  const checkViews = async (page, views) => {
    const { figure } = await openFigure(page, "csm", `view=${views[0]}&compare=lines&cell=50`);
    for (const view of views) {
      await test.step(view, async () => {
        await set(figure, { view });
        await settled(figure);
        const sentence = (await figure.locator(".finding").allTextContents()).join(" ");
        await expect(figure.locator("patchprior-chart .plot svg").first()).toBeVisible();
        await findings[view](numbersIn(sentence), figure);
      });
    }
  };
  // An experiment keeps only one core busy, so two pages share the views.
  await Promise.all([
    checkViews(page, ["mixing", "tuning", "variance"]),
    checkViews(await page.context().newPage(), ["correlations", "learning"]),
  ]);
});
