// `loadCsm("contours")` on the shipped wasm, against the model file read independently.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCsm } from "patchprior";
import { assertUnbiased, bar, methods, referenceModel, sweeps } from "./csm.mjs";
import { assertNear, dot, mean, range } from "./numbers.mjs";

const csm = await loadCsm("contours");
const { scene, residualShare, logEnergyBehindBar } = referenceModel("contours");

// The truth is an exact draw of the posterior, so an exact sampler that starts from it keeps its distribution.
test("behind a bar, both samplers keep draws of the model distributed as they were", async () => {
  const scenes = range(12).map((seed) => ({ ...scene(seed), hidden: bar }));
  for (const method of methods) {
    const draws = [];
    for (const [seed, { g, v, z, x, hidden }] of scenes.entries()) {
      const chain = await csm.chain(x, { seed, method, hidden, start: "prior" });
      const positive = Float32Array.from(g, (value) => Math.max(value, 1e-20));
      await chain.restore({ g: positive, v: Float32Array.from(v), z, steps: 0 });
      draws.push((await sweeps(chain, 3))[2]);
    }
    // The standard error is 2%.
    assertNear(residualShare(draws, scenes), 1, 0.07, method);
    for (const read of [
      ({ z }) => Math.log(z),
      ({ g }) => Math.log(g[0]),
      ({ g }) => mean([...g].map(Math.sqrt)),
      logEnergyBehindBar,
    ]) {
      const errors = draws.map((draw, index) => read(draw) - read(scenes[index]));
      assertUnbiased(errors, 4, `${method}: ${read}`);
    }
  }
});

test("Gibbs draws v, all of g and z, and replays; what is hidden is ignored, and completed", async () => {
  const line = await csm.stimulus("line", { contrast: 0.6 });
  const behind = (value) => line.map((pixel, at) => (bar[at] ? value : pixel));
  const [chain, other] = await Promise.all(
    [0, Number.NaN].map((value) => csm.chain(behind(value), { seed: 1, hidden: bar })),
  );
  const start = await chain.state();
  const steps = await Promise.all(range(3).map(() => chain.step()));
  assert.deepEqual([start.g.length, ...steps.map(({ updated }) => updated)], [129, "v", "g", "z"]);
  assert.deepEqual(await other.sweep(), steps[2]);
  await chain.restore(start);
  assert.deepEqual(await chain.sweep(), steps[2]);

  const stretch = line.map((pixel, at) => pixel * bar[at]);
  const { percept, parts } = await chain.expectation();
  assert.ok(dot(percept, stretch) > 0.5 * dot(stretch, stretch));
  const chief = (await csm.components())[parts.indexOf(Math.max(...parts))];
  assert.ok(Math.abs(chief.shape.orientation - 90) > 75, `${chief.shape.orientation}`);
});

test("it follows a stimulus from blank to huge, and carries on with every pixel hidden", async () => {
  const grating = await csm.stimulus("grating", { orientation: 30 });
  const chain = await csm.chain(new Float32Array(576), { seed: 1, start: "prior" });
  for (const contrast of [1e6, 0]) {
    await chain.show(grating.map((pixel) => contrast * pixel));
    await chain.sweep();
    const seen = dot(await chain.percept(), grating) / 576;
    assertNear(seen, contrast, 0.05 + 0.15 * contrast);
  }
  await chain.show(grating, { hidden: new Uint8Array(576).fill(1) });
  assert.ok((await chain.sweep()).v.every(Number.isFinite));
  assert.ok((await chain.expectation()).percept.every((pixel) => pixel === 0));
});

test("after an onset the cells in the gap follow the driven ones, but not in the control or for crossed pieces", async () => {
  const run = async (trials, options) => {
    const experiment = await csm.experiments.onset(options);
    return (await Promise.all(range(trials).map(() => experiment.step()))).at(-1);
  };
  const { trials, driven, component, gap, lag } = await run(16, { hidden: true });
  assert.deepEqual([trials, driven.means.length], [16, 25]);
  assert.ok(gap.rise.value > 0.4 * driven.rise.value && lag.value > 2 * lag.error, JSON.stringify(lag));
  assert.ok(component.latency.value > driven.latency.value);
  assert.ok((await run(4, { control: true, handBuilt: true })).gap.latency);
  for (const options of [{ control: true }, { crossed: true, hidden: true }]) {
    const report = await run(4, options);
    assert.ok(report.driven.latency && !report.lag, JSON.stringify(options));
  }
});
