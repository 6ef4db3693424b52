// The methods of the mixtures on the shipped wasm, against finite differences and sums that are worked out here.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { addNoise, diffusionSteps, hasPrior, loadPrior } from "patchprior";
import { assertNear, dot, mean, range, sum, variance } from "./numbers.mjs";

const rows = (values, length) =>
  range(values.length / length).map((row) => values.subarray(row * length, (row + 1) * length));
const repeated = (patch, count) => Float32Array.from({ length: count * 64 }, (_, index) => patch[index % 64]);

/** Bayes' rule in double precision, from nothing but `components()`. */
function reference(components, patch, sigma) {
  const noise = (sigma / 255) ** 2;
  const parts = components.map(({ weight, variances, axes }) => {
    const vectors = rows(axes, 64);
    const along = vectors.map((axis) => dot(axis, patch));
    const terms = along.map(
      (value, i) => value ** 2 / (variances[i] + noise) + Math.log(2 * Math.PI * (variances[i] + noise)),
    );
    const gains = along.map((_, i) => variances[i] / (variances[i] + noise));
    const pixel = (at) => vectors.map((axis) => axis[at]);
    const means = range(64).map((at) => sum(pixel(at).map((entry, i) => entry * gains[i] * along[i])));
    const spreads = range(64).map((at) => sum(pixel(at).map((entry, i) => entry ** 2 * gains[i] * noise)));
    return { log: Math.log(weight) - sum(terms) / 2, means, spreads };
  });
  const peak = Math.max(...parts.map(({ log }) => log));
  const logDensity = peak + Math.log(sum(parts.map(({ log }) => Math.exp(log - peak))));
  const shares = parts.map(({ log }) => Math.exp(log - logDensity));
  const expected = (read) => range(64).map((at) => sum(parts.map((part, k) => shares[k] * read(part, at))));
  const centred = expected(({ means }, at) => means[at]);
  const variances = expected(({ means, spreads }, at) => spreads[at] + (means[at] - centred[at]) ** 2);
  return { logDensity, shares, means: centred.map((value) => value + mean(patch)), variances };
}

for (const kind of ["white", "pca-gaussian", "gsm", "mogsm", "gmm"]) {
  const prior = await loadPrior(`${kind}-8`);
  const components = await prior.components();
  describe(kind, () => {
    const clean = Float32Array.from(range(64), (at) => 0.5 + 0.06 * Math.tanh((at % 8) - 0.05 * at - 2));

    test("its components come heaviest first, and add up to its likelihood", async () => {
      const weights = components.map(({ weight }) => weight);
      assertNear(sum(weights), 1, 1e-5);
      assert.ok(weights.every((weight, rank) => rank === 0 || weight <= weights[rank - 1]));
      const summarised = (await prior.summaries()).map(({ weight }) => weight);
      assert.deepEqual(summarised, weights);
      const [bits] = await prior.logLikelihood(clean);
      assertNear(reference(components, clean, 0).logDensity, bits * 63 * Math.LN2, 0.02);
    });

    test("responsibilities and the posterior mean follow Bayes' rule at any noise", async () => {
      for (const sigma of [5, 40, 10_000]) {
        const noisy = await addNoise(clean, sigma, 1);
        const { shares, means } = reference(components, noisy, sigma);
        const [found, estimate] = await Promise.all([
          prior.responsibilities(noisy, sigma),
          prior.posteriorMean(noisy, sigma),
        ]);
        for (const [k, share] of shares.entries()) assertNear(found[k], share, 1e-3);
        for (const [at, value] of means.entries()) assertNear(estimate[at], value, sigma > 255 ? 2e-4 : 2e-5);
      }
    });

    test("the score is the slope of the log density, by finite differences", async () => {
      for (const sigma of [0, 25, 2000]) {
        const noisy = await addNoise(clean, sigma + 2, 2);
        const score = await prior.score(noisy, sigma);
        const step = (sigma + 2) / 255 / 1000;
        const scale = Math.max(...score.map(Math.abs));
        for (const at of [0, 27]) {
          const moved = (by) =>
            reference(components, Array.from(noisy).with(at, noisy[at] + by), sigma).logDensity;
          assertNear(score[at], (moved(step) - moved(-step)) / (2 * step), scale / 500);
        }
      }
    });

    test("posterior samples have the posterior's mean and variance", async () => {
      const count = 4000;
      const noisy = await addNoise(clean, 30, 3);
      const { means, variances } = reference(components, noisy, 30);
      const samples = rows(await prior.samplePosterior(repeated(noisy, count), 30, 3), 64);
      for (const at of range(64)) {
        const values = samples.map((sample) => sample[at]);
        assertNear(mean(values), means[at], 4.5 * Math.sqrt(variances[at] / count));
        assertNear(variance(values, means[at]) / variances[at], 1, 0.15);
      }
      assertNear(sum(samples[0]), sum(noisy), 1e-4);
      assert.deepEqual(await prior.samplePosterior(noisy, 30, 4), await prior.samplePosterior(noisy, 30, 4));
      assert.deepEqual(await prior.samplePosterior(noisy, 0), noisy);
    });

    test("samples of one component have its variances", async () => {
      const component = components.length - 1;
      const { variances, axes } = components[component];
      const samples = rows(await prior.sample(4000, 1, { component }), 64);
      for (const i of [0, 20, 62]) {
        const axis = rows(axes, 64)[i];
        assertNear(mean(samples.map((sample) => dot(sample, axis) ** 2)) / variances[i], 1, 0.1);
      }
    });
  });
}

test("`explain` and `map` tell what `denoise` does", async () => {
  const prior = await loadPrior("gmm-8");
  const noisy = await addNoise(await prior.sample(1, 5, { component: 150 }), 20, 1);
  const { denoised, component, responsibilities } = await prior.explain(noisy, 20);
  const expected = await prior.denoise(noisy, 20);
  assert.deepEqual(denoised, expected);
  assert.equal(responsibilities[component], Math.max(...responsibilities));
  const image = { data: noisy, width: 8, height: 8, channels: 1 };
  const mapped = async (quantity) => {
    for await (const { values, fraction } of prior.map(quantity, image, 20))
      if (fraction === 1) return values;
  };
  assert.deepEqual(await mapped("denoised"), expected);
  assert.equal((await mapped("component"))[0], component);
  assertNear((await mapped("surprise"))[0], Math.log2(255) - (await prior.logLikelihood(noisy))[0], 1e-4);
});

test("the other priors say why they cannot, and dead leaves offers its gallery", async () => {
  const patch = new Float32Array(64);
  for (const kind of ["pca-laplace", "ica", "sparse-coding", "karklin-lewicki", "dead-leaves"]) {
    const prior = await loadPrior(`${kind}-8`);
    const reason = kind === "dead-leaves" ? /too many Gaussians/ : /not a mixture of Gaussians/;
    for (const method of ["posteriorMean", "score", "samplePosterior", "responsibilities", "explain"]) {
      await assert.rejects(prior[method](patch, 10), reason);
    }
    await assert.rejects(prior.components(), reason);
    await assert.rejects(prior.sample(1, 1, { component: 0 }), reason);
  }
  const gallery = await (await loadPrior("dead-leaves-8")).gallery();
  const shares = await gallery.responsibilities(await gallery.sample(1, 1, { component: 3 }));
  assert.equal(shares.indexOf(Math.max(...shares)), 3);
});

test("bad arguments are named, and no patches give no results", async () => {
  const prior = await loadPrior("gsm-8");
  const patch = new Float32Array(64);
  await assert.rejects(prior.sample(1, 1, { component: 16 }), /numbered 0 to 15/);
  await assert.rejects(prior.component(2 ** 32), /component must be/);
  await assert.rejects(prior.score(patch, 10_001), /from 0 to 10000/);
  await assert.rejects(prior.posteriorMean(patch.with(3, Number.NaN), 1), /Value 3/);
  await assert.rejects(prior.samplePosterior(patch.subarray(1), 1), /whole number of 8x8/);
  await assert.rejects(prior.explain(new Float32Array(128), 1), /has 64 values/);
  for (const method of ["posteriorMean", "score", "samplePosterior", "responsibilities"]) {
    assert.equal((await prior[method](new Float32Array(), 10)).length, 0);
  }
  assert.deepEqual(["gmm-16", "gmm-4", "csm"].map(hasPrior), [true, false, false]);
});

test("closing a prior's own worker stops its calls, and no other prior's", async () => {
  const [own, shared] = await Promise.all([
    loadPrior("karklin-lewicki-8", { ownWorker: true }),
    loadPrior("white-8"),
  ]);
  const slow = own.logLikelihood(await own.sample(100, 1));
  const quick = shared.sample(1, 1);
  await quick;
  own.close();
  shared.close();
  await assert.rejects(slow, { name: "AbortError" });
  assert.deepEqual(await shared.sample(1, 1), await quick);
  assert.equal((await own.sample(1, 1)).length, 64);
});

describe("reverse diffusion", () => {
  const levelsOf = async (prior, count, seed) => {
    const levels = [];
    for await (const level of prior.diffuse(count, seed)) levels.push(level);
    return levels;
  };

  test("turns pure noise into patches with the mixture's own statistics", async () => {
    const prior = await loadPrior("gmm-8");
    const levels = await levelsOf(prior, 300, 1);
    const [first, last] = [levels[0], levels[diffusionSteps]];
    assert.deepEqual([levels.length, last.sigma], [diffusionSteps + 1, 0]);
    assertNear(dot(first.noisy, first.noisy) / (300 * 63) / (first.sigma / 255) ** 2, 1, 0.03);
    assert.ok(Math.min(...first.perplexities) > 100 && mean(last.perplexities) < 1.5);

    const summaries = await prior.summaries();
    const measure = async (patches) => {
      const logContrasts = rows(patches, 64).map((patch) => Math.log(dot(patch, patch)) / 2);
      const shares = rows(await prior.responsibilities(patches), 200);
      const shareOf = (isOne) =>
        shares.map((row) => sum(row.filter((_, rank) => isOne(summaries[rank], rank))));
      return {
        logContrasts,
        spread: logContrasts.map((value) => (value + 1.2) ** 2),
        likelihood: [...(await prior.logLikelihood(patches))],
        heavy: shareOf((_, rank) => rank < 30),
        edges: shareOf(({ isEdge }) => isEdge),
        horizontal: shareOf(({ orientation }) => orientation === "horizontal"),
      };
    };
    const [diffused, sampled] = [await measure(last.noisy), await measure(await prior.sample(2000, 2))];
    for (const [name, values] of Object.entries(sampled)) {
      const standardError = Math.sqrt(variance(values) * (1 / 300 + 1 / 2000));
      assertNear(mean(diffused[name]), mean(values), 3 * standardError, name);
    }
  });

  test("follows its seed, and refuses what it cannot do", async () => {
    const prior = await loadPrior("pca-gaussian-8");
    const [one, same, other] = await Promise.all([1, 1, 2].map((seed) => levelsOf(prior, 2, seed)));
    assert.deepEqual(one, same);
    assert.notDeepEqual(one.at(-1).noisy, other.at(-1).noisy);
    await assert.rejects(levelsOf(prior, 0), /count must be a whole number from 1 to 4096/);
    await assert.rejects(levelsOf(await loadPrior("ica-8"), 1), /not a mixture of Gaussians/);
  });
});
