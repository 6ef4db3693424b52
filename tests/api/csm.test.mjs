// `loadCsm` on the shipped wasm, against the model file read independently.

import assert from "node:assert/strict";
import { test } from "node:test";
import { loadCsm } from "patchprior";
import { assertUnbiased, bar, methods, referenceModel, sweeps } from "./csm.mjs";
import { assertNear, deviation, dot, mean, range } from "./numbers.mjs";

const csm = await loadCsm();
const grating = await csm.stimulus("grating", { orientation: 30 });
const { bytes, pictureOf, scene, residualShare, logEnergyBehindBar } = referenceModel("csm");

test("Gibbs is the default, and draws v, each g and z in turn", async () => {
  const chain = await csm.chain(grating, { seed: 1 });
  let before = await chain.sweep();
  assert.ok(before.v instanceof Float32Array && before.g instanceof Float32Array);
  assert.deepEqual([before.v.length, before.g.length, before.updated, before.steps], [256, 10, "z", 12]);
  for (const name of ["v", ...range(10).map((k) => `g${k + 1}`), "z"]) {
    const after = await chain.step();
    const changed = [
      ...(after.v.some((value, cell) => value !== before.v[cell]) ? ["v"] : []),
      ...range(10).flatMap((k) => (after.g[k] === before.g[k] ? [] : [`g${k + 1}`])),
      ...(after.z === before.z ? [] : ["z"]),
    ];
    assert.deepEqual([after.updated, changed], [name, [name]]);
    before = after;
  }
});

test("a seed gives the chain that it always has, so that links keep their meaning", async () => {
  const plaid = await csm.stimulus("plaid", { orientation: 20 });
  for (const [method, z] of Object.entries({ gibbs: 1.0403178, hmc: 1.0163412 })) {
    const states = await sweeps(await csm.chain(plaid, { seed: 9, method }), 5);
    assert.ok(Math.abs(states[4].z - z) < 1e-6, `${method}: ${states[4].z}`);
  }
});

test("one seed gives one chain, which replays from any state", async () => {
  for (const method of methods) {
    const [first, again, other, fresh, fresher] = await Promise.all(
      [5, 5, 6, undefined, undefined].map((seed) => csm.chain(grating, { seed, method })),
    );
    const states = await sweeps(first, 2);
    assert.deepEqual(await sweeps(again, 2), states);
    assert.notDeepEqual(await other.sweep(), states[0]);
    assert.notDeepEqual(await fresh.sweep(), await fresher.sweep());
    await first.restore(states[0]);
    assert.deepEqual(await first.sweep(), states[1]);
    const expected = pictureOf(states[1].v).map((pixel) => states[1].z * pixel);
    assert.ok((await first.percept()).every((pixel, index) => Math.abs(pixel - expected[index]) < 1e-4));
  }
});

test("on stimuli drawn from the model, half of them behind a bar, draws of the posterior are distributed as the truth is", async () => {
  const nothing = new Uint8Array(576);
  const scenes = range(30).map((seed) => ({ ...scene(seed), hidden: seed % 2 ? bar : nothing }));
  for (const method of methods) {
    const draws = [];
    for (const [seed, { x, hidden }] of scenes.entries())
      draws.push((await sweeps(await csm.chain(x, { seed, method, hidden }), 3))[2]);

    // The standard error is 1.2%.
    assertNear(residualShare(draws, scenes), 1, 0.04, method);
    for (const read of [
      ({ z }) => Math.log(z),
      ({ g }) => mean([...g].map(Math.log)),
      ({ v }) => Math.log(dot(v, v)),
      logEnergyBehindBar,
    ]) {
      const errors = draws.map((draw, index) => read(draw) - read(scenes[index]));
      assertUnbiased(errors, 3.5, `${method}: ${read}`);
      assert.ok(deviation(errors) < 0.8, `${method}: ${read}`);
    }
  }
});

test("the samplers agree, and HMC mixes faster", async () => {
  const run = async (method) => sweeps(await csm.chain(grating, { seed: 1, method }), 120);
  const [gibbs, hmc] = [await run("gibbs"), await run("hmc")];
  const worth = (states, read) => csm.effectiveSampleSize(Float32Array.from(states, read));
  const contrast = ({ z }) => Math.log(z);
  assert.ok((await worth(hmc, contrast)) > 3 * (await worth(gibbs, contrast)));
  const strongest = hmc[0].g.indexOf(Math.max(...hmc[0].g));
  const driven = hmc[0].v.indexOf(Math.max(...hmc[0].v));
  for (const read of [contrast, ({ g, z }) => Math.log(z * z * g[strongest]), ({ v, z }) => z * v[driven]]) {
    const error =
      deviation(hmc.map(read)) * Math.sqrt(1 / (await worth(gibbs, read)) + 1 / (await worth(hmc, read)));
    assert.ok(Math.abs(mean(gibbs.map(read)) - mean(hmc.map(read))) < 4 * error, String(read));
  }
});

test("both samplers follow a stimulus from blank to huge and back at once", async () => {
  for (const method of methods) {
    const chain = await csm.chain(new Float32Array(576), { seed: 1, method });
    for (const contrast of [1, 1e6, 0]) {
      await chain.show(grating.map((pixel) => contrast * pixel));
      const { v, g, z } = await chain.sweep();
      assert.ok(v.every(Number.isFinite) && [...g, z].every((value) => value > 0 && value < Infinity));
      const seen = dot(await chain.percept(), grating) / 576;
      assertNear(seen, contrast, 0.05 + 0.15 * contrast, method);
    }
  }
});

test("with jump: false a chain stays where it is, and follows a new stimulus by its own steps", async () => {
  const chain = await csm.chain(new Float32Array(576), { seed: 1 });
  const before = await chain.sweep();
  const seen = async () => dot(await chain.percept(), grating) / 576;
  assert.deepEqual(await chain.show(grating, { jump: false }), before);
  assert.ok(Math.abs(await seen()) < 0.02);
  await sweeps(chain, 20);
  assert.ok((await seen()) > 0.8);
  await assert.rejects(chain.show(grating, { jump: 0 }), /jump must be/);
});

test("a chain from the prior finds a grating in noise, unless the components for it are held off", async () => {
  const noisy = await csm.stimulus("grating", { orientation: 30, noise: 2 });
  assert.ok(Math.abs(deviation([...noisy].map((pixel, at) => pixel - grating[at])) ** 2 / 2 - 1) < 0.2);
  const cosine = (picture) =>
    dot(picture, grating) / Math.sqrt(dot(picture, picture) * dot(grating, grating));
  const chain = await csm.chain(noisy, { seed: 1, noise: 2, start: "prior" });
  const blind = await csm.chain(grating, { seed: 1, start: "prior" });
  assert.deepEqual(await chain.state(), await blind.state());
  await sweeps(chain, 25);
  const { percept, parts } = await chain.expectation();
  assert.ok(cosine(percept) > cosine(noisy) + 0.15, `${cosine(percept)}`);

  const chief = parts.indexOf(Math.max(...parts));
  assert.equal((await chain.clamp({ [chief]: 2 ** -10 })).g[chief], 2 ** -10);
  assert.ok(dot((await chain.expectation()).percept, grating) < 0.8 * dot(percept, grating));
  assert.equal((await chain.sweep()).g[chief], 2 ** -10);
});

test("bad input is named, and the model and its chains carry on", async () => {
  const chain = await csm.chain(grating, { seed: 1 });
  const extreme = { v: new Float32Array(256), g: new Float32Array(10).fill(1), z: 1e30, steps: 0 };
  const refusals = [
    [() => csm.chain(new Float32Array(575)), /575 values.*576/],
    [() => csm.chain([...grating]), /stimulus must be a Float32Array/],
    [() => csm.chain(grating.with(7, Number.NaN)), /NaN or infinity/],
    [() => chain.show(grating.with(7, Infinity)), /NaN or infinity/],
    [() => csm.chain(new Float32Array(576).fill(1e30)), /contrast of 1\.0e30.*Scale it down/],
    [() => csm.chain(grating, { method: "nuts" }), /method must be "gibbs" or "hmc"/],
    [() => csm.chain(grating, { seed: 1.5 }), /seed must be a whole number/],
    [() => csm.chain(grating, { sead: 1 }), /no option "sead"/],
    [() => csm.stimulus("plaid", { orientaton: 1 }), /no option "orientaton"/],
    [() => chain.restore(extreme), /state does not fit/],
    [() => chain.restore({ z: 1 }), /does not fit the model/],
    [() => csm.chain(grating, { hidden: new Uint8Array(24) }), /`hidden` has 24 values.*576/],
    [() => chain.show(grating, { hidden: [...bar] }), /hidden must be a Uint8Array/],
    [() => chain.show(grating, { noise: 0 }), /noise must be a number from 0.001/],
    [() => chain.clamp({ 10: 1 }), /no component 10.*0 to 9/],
    [() => chain.clamp({ g1: 1 }), /component must be a whole number.*"g1"/],
    [() => csm.chain(grating, { clamp: { 0: -1 } }), /clamped at 0.0001 to 1000, but not at -1/],
    [() => csm.chain(grating, { start: "random" }), /start must be "posterior" or "prior"/],
    [() => csm.picture(grating), /576 values.*256 cells/],
    [() => loadCsm("contour"), /"contours" or a Uint8Array/],
    [() => csm.stimulus("spiral"), /pattern must be "grating"/],
    [() => csm.stimulus("plaid", { contrast: Number.NaN }), /contrast must be a number/],
    [() => csm.stimulus(new Float32Array(576).fill(255)), /grey values from 0 to 1/],
    [() => csm.effectiveSampleSize(Float32Array.of(1, Number.NaN, 2)), /NaN or infinity/],
    [() => loadCsm(bytes.subarray(0, 5000)), /damaged/],
  ];
  for (const [call, message] of refusals) await assert.rejects(call, message);
  const undisturbed = await (await loadCsm(bytes)).chain(grating, { seed: 1 });
  assert.deepEqual(await chain.sweep(), await undisturbed.sweep());
});

test("its filters make the percept, and its components are those of its covariances", async () => {
  const chain = await csm.chain(await csm.stimulus("plaid"), { seed: 1 });
  const [{ v, z }, percept, filters] = await Promise.all([chain.state(), chain.percept(), csm.filters()]);
  const pixel = z * v.reduce((sum, potential, cell) => sum + potential * filters[576 * cell + 300], 0);
  assert.ok(Math.abs(pixel - percept[300]) < 1e-4);

  const [components, covariance] = await Promise.all([csm.components(), csm.covariance(3)]);
  assert.equal(components.length, 10);
  assert.ok(Math.abs(components[3].deviations[7] ** 2 / covariance[7 * 257] - 1) < 1e-5);
  await assert.rejects(csm.covariance(10), /numbered 0 to 9/);
  await assert.rejects(chain.conditional(256), /no cell 256/);
  await assert.rejects(csm.experiments.tuning(0, { contrst: 1 }), /no option "contrst"/);
  const { whole, gapped } = await csm.experiments.contourStimuli(49);
  const drive = (stimulus) =>
    Math.abs(stimulus.reduce((sum, value, at) => sum + value * filters[576 * 49 + at], 0));
  assert.ok(drive(gapped) < drive(whole) / 100);
});
