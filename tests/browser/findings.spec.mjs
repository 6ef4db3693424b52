// The figures' sentences against what was measured, for several cells, seeds and photos. They need no page.

import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import * as api from "patchprior";
import { cropFinding, scoresFinding } from "../../www/demos/compare/findings.ts";
import * as findings from "../../www/demos/csm/findings.ts";
import { diffusionFinding } from "../../www/demos/mixture/findings.ts";
import { percentage, roundedRange } from "../../www/demos/shared/numbers.ts";
import { readSamplePng } from "../../www/demos/shared/sample-png.ts";
import { cut, squareAt } from "../../www/demos/shared/square.ts";
import { bayesFinding, tests, verdict } from "../../www/demos/statistics/findings.ts";

const csm = await api.loadCsm();
const { experiments } = csm;

/** Cells from 1, each with a seed. */
const trials = [
  [115, 1],
  [3, 2],
  [9, 3],
  [50, 4],
];
const read = (text) => Number(text.replace("−", "-"));
const matches = (text, pattern) =>
  [...text.replace(/\s+/g, " ").matchAll(pattern)].map((match) => match.slice(1));

test("variance is said to fall only where it falls, and to rise only where it rises", async () => {
  const verbs = new Set();
  for (const [cell, seed] of trials) {
    const points = [];
    for (const contrast of [0, 2]) points.push(await experiments.variability(cell - 1, { contrast, seed }));
    const sentence = findings.varianceFinding(2, [points, points]);
    const [average, , driven] = matches(
      sentence,
      /(falls|rises|barely changes,) from ([\d.]+) to (\d+\.\d+)/g,
    );
    expect(average).toEqual(["falls", ...points.map(({ all }) => all.toFixed(2))]);
    const [verb, from, to] = driven;
    expect([from, to]).toEqual(points.map(({ driven }) => driven.toFixed(2)));
    expect(
      { falls: to < 0.85 * from, rises: to > 1.15 * from }[verb] ?? Math.abs(to / from - 1) < 0.21,
      sentence,
    ).toBe(true);
    verbs.add(verb);
  }
  expect([...verbs]).toEqual(expect.arrayContaining(["falls", "rises"]));
});

test("tuning is said to stay only where its widths are close, and the gap's shares are the responses'", async () => {
  for (const [cell, seed] of trials.slice(0, 2)) {
    const contrasts = [0.5, 4];
    const curves = await Promise.all(
      contrasts.map((contrast) => experiments.tuning(cell - 1, { contrast, seed })),
    );
    const widths = curves.map(({ halfWidth }) => halfWidth).sort((left, right) => left - right);
    const spoilt = [curves[0], { halfWidth: 2 * curves[0].halfWidth }];
    const sentence = findings.tuningFinding(contrasts, [curves, spoilt]);
    const [[verb, ...range], [spoiltVerb]] = matches(
      sentence,
      /(stays|varies) between ([\d.]+)° and ([\d.]+)°/g,
    );
    expect(range).toEqual(widths.map((width) => width.toFixed(1)));
    expect([verb === "stays", spoiltVerb], sentence).toEqual([widths[1] <= 1.2 * widths[0], "varies"]);

    const result = await experiments.contour(cell - 1, { contrast: 0.3, seed, handBuilt: true });
    const [[share]] = matches(findings.contourFinding([result, result, result]), /gives ([−\d.]+)%/g);
    expect(Math.abs(read(share) - (100 * result.gapped) / result.whole)).toBeLessThan(0.51);
  }
});

test("a change of correlation is called large only where it is, and all pairs are compared in total", async () => {
  for (const seed of [1, 2]) {
    const results = await (await experiments.correlations({ contrast: 0.5, seed })).step(4);
    const [[first, second, size]] = matches(
      findings.correlationsFinding(results),
      /from (\S+) to (\S+): a (\w+)/g,
    );
    expect(read(first)).toBeCloseTo(results.reports[0].pairs[0].correlation, 1.9);
    expect(size).toBe(Math.abs(read(first) - read(second)) < 0.5 ? "small" : "large");
    const [[ratio]] = matches(findings.correlationsFinding(results), /is ([\d.]+) times/g);
    const [ours, control] = results.reports.map(({ total }) => total.stimuli);
    expect(read(ratio)).toBeCloseTo(ours / control, 1);
  }
});

test("a lag is claimed only where it is clear of its error", () => {
  const response = (rise, latency) => ({
    rise: { value: rise },
    latency: latency && { value: latency, error: 0.5 },
  });
  const report = { driven: response(2, 3), component: response(1, 4), gap: response(1, 5) };
  const sentence = (changes) => findings.onsetFinding({ ...report, ...changes }).replace(/\s+/g, " ");
  expect(sentence({ lag: { value: 2, error: 0.5 } })).toMatch(
    /reach 50% .* lag behind by 2.0 ± 0.5 .* 55 ms/,
  );
  expect(sentence({ lag: { value: 2, error: 1.5 } })).toContain("2.0 ± 1.5 sweeps, is no clear lag");
  expect(sentence({ gap: response(-0.0001) })).toContain(
    "reach 0.0% of the driven cells’ response, so there is no",
  );
});

test("the legend denies a rise only once there are enough trials to time the driven cells", async () => {
  const experiment = await experiments.onset({ control: true });
  const labelsAfter = async (trials) => {
    let report;
    do report = await experiment.step();
    while (report.trials < trials);
    return ["driven", "gap"].map((group) => findings.latencyLabel(report, group));
  };
  expect(await labelsAfter(3)).toEqual(["too few trials", "too few trials"]);
  expect(await labelsAfter(6)).toEqual([expect.stringMatching(/^[\d.]+ ± [\d.]+ sweeps$/), "no clear rise"]);
});

test("a number that rounds to zero has no sign, and one value still has a round axis", () => {
  expect([percentage(-0.0001), percentage(-0.012), percentage(0.5)]).toEqual(["0.0%", "−1.2%", "50%"]);
  expect(roundedRange([0.845791, 0.845791], 0.5)).toEqual([0.5, 1]);
});

/** The four samples, the first of them blurred, and the first reduced to an eighth and tiled, which makes it busy. */
async function photos() {
  const all = {};
  for (const name of ["camera", "astronaut", "chelsea", "coffee"])
    all[name] = await readSamplePng(new Uint8Array(await readFile(`www/samples/${name}.png`)));
  const { data, width } = all.camera;
  const at = (x, y) => data[(y % width) * width + (x % width)];
  const made = (pixel) => ({
    ...all.camera,
    data: data.map((_, index) => pixel(index % width, Math.floor(index / width))),
  });
  const box = Array.from({ length: 81 }, (_, index) => [index % 9, Math.floor(index / 9)]);
  all.soft = made(
    (x, y) => box.reduce((sum, [right, down]) => sum + at(x + right, y + down), 0) / box.length,
  );
  all.busy = made((x, y) => at(8 * x, 8 * y));
  return Object.entries(all);
}

test("on every kind of photo, a prior is called close only where it is, and an edge stays only where it does", async () => {
  const samples = await (await api.loadPrior("pca-gaussian-8")).sample(10_000, 1);
  const said = {};
  for (const [name, photo] of await photos()) {
    const real = await api.statisticsOf(photo, { seed: 1 });
    const predicted = await api.statisticsOf(samples, { side: 8, contrast: real.contrast });
    for (const [view, { read }] of Object.entries(tests)) {
      const [ours, its] = [predicted, real].map(read);
      const sentence = verdict(view, real, predicted);
      const isClose = ["neighbours", "edges"].includes(view)
        ? Math.abs(ours - its) <= 0.1
        : Math.max(ours, its) + 1 <= 1.5 * (Math.min(ours, its) + 1);
      expect(sentence, `${name}, ${view}`).toContain(isClose ? "close" : ours > its ? "too high" : "too low");
    }
    const { ellipses } = await api.fitPairs(await api.pixelPairs(photo, { seed: 1 }), {
      components: 5,
      steps: 60,
      seed: 1,
    });
    const { estimate } = await api.pairPosterior(ellipses, [60 / 255, 200 / 255], 20);
    const bayes = bayesFinding(
      [60, 200],
      estimate.map((pixel) => 255 * pixel),
    );
    expect(bayes.includes("stays"), `${name}: ${bayes}`).toBe(255 * (estimate[1] - estimate[0]) > 70);
    said[name] = `${verdict("spectrum", real, predicted)} ${bayes}`;
  }
  expect(said.camera).toMatch(/close.*stays/);
  expect(said.chelsea).toContain("goes");
  expect(said.soft).toMatch(/far too low.*goes/);
  expect(said.busy).toContain("too high");
});

test("on every kind of photo, a crop's ranking is explained where it departs from the average", async () => {
  const { models } = JSON.parse(await readFile("www/models/evaluation.json")).comparison[0];
  expect(scoresFinding(models, String)).toMatch(/gmm denoises best. Averaged.*0\.[45] dB better/s);
  expect(scoresFinding(models.slice(0, 4), String)).not.toContain("vary");
  const outcomes = new Set();
  for (const [name, photo] of await photos()) {
    const clean = cut(photo, squareAt(photo, { x: 0.5, y: 0.3 }, 48));
    const noisy = { ...clean, data: await api.addNoise(clean.data, 25, 1) };
    const crop = [];
    for (const kind of ["ica", "gsm"]) {
      const steps = (await api.loadPrior(`${kind}-8`)).map("denoised", noisy, 25);
      for await (const { values, fraction } of steps)
        if (fraction === 1) crop.push({ kind, psnr: await api.psnr(clean.data, values) });
    }
    const isUpset = crop[0].psnr >= crop[1].psnr + 0.01;
    expect(/ica beats gsm here.*1\.0 dB behind/s.test(cropFinding(crop, models, String)), name).toBe(isUpset);
    outcomes.add(isUpset);
  }
  expect(outcomes.size).toBe(2);
});

test("diffusion is said to leave one component only where it does", () => {
  expect(diffusionFinding([1, 1.2])).toContain("Each of these 2");
  expect(diffusionFinding([1, 1.9, 3.2])).toMatch(/1 ends with one.*as many as 3/s);
});
