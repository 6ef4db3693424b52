// Photographs the built site's first screen, for the README: `node tools/readme-picture.mjs`, after `npm run build`.

import { chromium } from "@playwright/test";
import { chromiumPath } from "./browsers.mjs";
import { serve } from "./serve.mjs";

const site = await serve();
const browser = await chromium.launch({ executablePath: chromiumPath });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme: "dark" });
  await page.goto(site.url);
  await page.getByText("Done", { exact: true }).waitFor({ timeout: 120_000 });
  // The viewer draws the last tiles a moment after they are cleaned.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: "docs/images/denoiser.jpg", quality: 82 });
} finally {
  await browser.close();
  await site.close();
}
