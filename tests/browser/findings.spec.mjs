// The figures' sentences must be true of the numbers that they are given. These tests need no page.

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

/** Sentences are written over several lines, which a page shows as one. */
const oneLine = (text) => text.replace(/\s+/g, " ");

test("variance is said to fall only where it falls, and to rise only where it rises", () => {
  const control = [{ all: 3 }, { all: 2.9 }];
  const verbs = { "0.80": "falls", 0.86: "barely changes,", 1.15: "barely changes,", 1.25: "rises" };
  for (const [end, verb] of Object.entries(verbs)) {
    const ours = [
      { all: 2, driven: 1 },
      { all: 0.1, driven: Number(end) },
    ];
    const sentence = oneLine(findings.varianceFinding(2, [ours, control]));
    expect(sentence).toContain(
      "average cell falls from 2.00 to 0.10. In the control it barely changes, from 3.00",
    );
    expect(sentence).toContain(`driven cell ${verb} from 1.00 to ${end}.`);
  }
});

test("tuning is said to stay only where its widths are close", () => {
  const curves = (...widths) => widths.map((halfWidth, index) => ({ halfWidth, responses: [0, index + 1] }));
  const sentence = (ours) => oneLine(findings.tuningFinding([0.2, 0.5, 2], [ours, curves(10, 10, 12.5)]));
  expect(sentence(curves(11.5, 10, 11))).toMatch(
    /rises from 1.00 to 3.00, .* stays between 10.0° and 11.5°. In the control it varies between 10.0° and 12.5°/,
  );
  expect(sentence(curves(5, 10, 11))).toContain(
    "varies between 5.0° and 11.0°. From contrast 0.5 up it stays between 10.0° and 11.0°.",
  );
});

test("the response in the gap is given as a share of the response to the whole line", () => {
  const results = [1, -0.1, 0.2].map((gapped) => ({ gapped, whole: 4 }));
  expect(oneLine(findings.contourFinding(results))).toMatch(
    /25% .* hand-built .* −2.5% .* learned .* 5.0% in the control/,
  );
});

test("a change of correlation is called large only where it is, and all pairs are compared in total", () => {
  const report = (correlations, total) => ({
    pairs: correlations.map((correlation) => ({ correlation })),
    total: { stimuli: total },
    conditional: { stimuli: 1 },
  });
  const sentence = (ours) =>
    oneLine(findings.correlationsFinding({ reports: [report(ours, 0.3), report([0, 0], 0.2)] }));
  expect(sentence([0.3, -0.25])).toMatch(/from 0.30 to −0.25: a large change.* is 1.5 times/);
  expect(sentence([0.3, 0.75])).toContain("from 0.30 to 0.75: a small change");
});

test("a lag is claimed only where it is clear of its error", () => {
  const response = (rise, latency) => ({
    rise: { value: rise },
    latency: latency && { value: latency, error: 0.5 },
  });
  const report = { driven: response(2, 3), component: response(1, 4), gap: response(1, 5) };
  const sentence = (changes) => oneLine(findings.onsetFinding({ ...report, ...changes }));
  expect(sentence({ lag: { value: 2, error: 0.5 } })).toMatch(
    /reach 50% .* lag behind by 2.0 ± 0.5 .* 55 ms/,
  );
  expect(sentence({ lag: { value: 2, error: 1.5 } })).toContain("2.0 ± 1.5 sweeps, is no clear lag");
  expect(sentence({ gap: response(-0.0001) })).toContain(
    "reach 0.0% of the driven cells’ response, so there is no",
  );
});

test("the legend denies a rise only once there are enough trials to time the driven cells", async () => {
  const experiment = await (await api.loadCsm()).experiments.onset({ control: true });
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
async function loadPhotos() {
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

let photos;
test.beforeAll(async () => {
  photos = await loadPhotos();
});

test("on every kind of photo, a prior is called close only where it is, and an edge stays only where it does", async () => {
  const samples = await (await api.loadPrior("pca-gaussian-8")).sample(10_000, 1);
  const said = {};
  for (const [name, photo] of photos) {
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
    const pairs = await api.pixelPairs(photo, { seed: 1 });
    const { ellipses } = await api.fitPairs(pairs, { components: 5, steps: 60, seed: 1 });
    const { estimate } = await api.pairPosterior(ellipses, [60 / 255, 200 / 255], 20);
    const levels = estimate.map((pixel) => 255 * pixel);
    const bayes = bayesFinding([60, 200], levels);
    expect(bayes.includes("stays"), `${name}: ${bayes}`).toBe(levels[1] - levels[0] > 70);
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
  for (const [name, photo] of photos) {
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
