// Sweeps a second of the Component Scale Mixture's two samplers, through the public API in Chromium.

import { chromium } from "@playwright/test";
import { chromiumPath } from "../browsers.mjs";
import { serve } from "../serve.mjs";

/** Runs in the page. Each sweep is awaited, so the trip to the worker and back is counted. */
async function measure({ library, sweeps }) {
  const csm = await (await import(library)).loadCsm();
  const stimuli = { blank: ["grating", 0], grating: ["grating", 1], "strong plaid": ["plaid", 3] };
  const rows = [];
  for (const method of ["gibbs", "hmc"]) {
    for (const [stimulus, [pattern, contrast]] of Object.entries(stimuli)) {
      const chain = await csm.chain(await csm.stimulus(pattern, { orientation: 30, contrast }), {
        method,
        seed: 1,
      });
      for (let sweep = 0; sweep < 10; sweep++) await chain.sweep();
      const [trace, start] = [new Float32Array(sweeps), performance.now()];
      for (let sweep = 0; sweep < sweeps; sweep++) trace[sweep] = (await chain.sweep()).z;
      const sweepsPerSecond = (1000 * sweeps) / (performance.now() - start);
      rows.push({
        method,
        stimulus,
        sweeps,
        sweepsPerSecond,
        effectiveSize: await csm.effectiveSampleSize(trace),
      });
    }
  }
  return rows;
}

/** One row for each sampler and stimulus, with the effective sample size of z. The package must be built. */
export async function benchmarkCsm({ sweeps = 300 } = {}) {
  const server = await serve({ folder: "." });
  const browser = await chromium.launch({ executablePath: chromiumPath });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}package.json`);
    return await page.evaluate(measure, { library: `${server.url}build/package/browser.js`, sweeps });
  } finally {
    await browser.close();
    await server.close();
  }
}

if (process.argv[1] === import.meta.filename) console.table(await benchmarkCsm());
