// A page in Chromium for the length of one measurement.

import { chromium } from "@playwright/test";
import { chromiumPath } from "../browsers.mjs";
import { serve } from "../serve.mjs";

/** Serves `folder`, and gives `work` a blank page and the folder's address. */
export async function withPage(folder, work) {
  const [site, browser] = [await serve({ folder }), await chromium.launch({ executablePath: chromiumPath })];
  try {
    return await work(await browser.newPage({ serviceWorkers: "block" }), site.url);
  } finally {
    await browser.close();
    await site.close();
  }
}
