// Side-by-side crops at 100%, and the README's picture.
// They are of the sample photos, since the test sets may not be passed on.

import { mkdirSync, writeFileSync } from "node:fs";
import { denoise } from "patchprior";
import { encodePng } from "../../tests/api/png.mjs";
import { withPage } from "./browser.mjs";
import { readImage } from "./data.mjs";
import { loadFfdnet } from "./peer.mjs";

const [side, gap] = [200, 4];
const peerSigma = 15;
const spots = [
  { name: "astronaut", x: 130, y: 30 },
  { name: "coffee", x: 260, y: 120 },
];

export async function measure({ data }) {
  const ffdnet = await loadFfdnet(data);
  const [width, height] = [4, spots.length].map((count) => count * (side + gap) - gap);
  const sheet = new Float32Array(3 * width * height).fill(1);
  for (const [row, { name, x, y }] of spots.entries()) {
    const noisy = readImage(`www/samples/${name}-noisy.jpg`);
    const versions = [
      noisy,
      await denoise(noisy),
      await denoise(noisy, { quality: "best" }),
      await ffdnet(noisy, peerSigma),
    ];
    for (const [column, version] of versions.entries()) {
      for (let line = 0; line < side; line++) {
        const start = 3 * ((y + line) * version.width + x);
        sheet.set(
          version.data.subarray(start, start + 3 * side),
          3 * ((row * (side + gap) + line) * width + column * (side + gap)),
        );
      }
    }
  }
  mkdirSync("docs/images", { recursive: true });
  writeFileSync("docs/images/crops.png", encodePng({ data: sheet, width, height, channels: 3 }));
  await withPage("dist", photographPage);
  return { peerSigma };
}

async function photographPage(page, url) {
  await page.setViewportSize({ width: 1100, height: 640 });
  await page.goto(url);
  await page.getByText("Done", { exact: true }).waitFor();
  // The last tile is drawn a moment after it is reported.
  await page.waitForTimeout(1000);
  await page.screenshot({ path: "docs/images/denoiser.jpg", quality: 88 });
}

export const report = ({ peerSigma }) => `## Crops

From the left: noisy, \`fast\`, \`best\`, and FFDNet told sigma ${peerSigma}. The camera noise in these
[sample photos](../www/samples/NOTICE.md) is simulated.

![Crops of two noisy photos, beside three denoised versions of each](images/crops.png)`;
