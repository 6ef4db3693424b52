// FFDNet's scores on real noise, which the real-noise report sets ours against.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { root, run } from "../shell.mjs";
import { realPairs, score } from "./data.mjs";
import { openFfdnet } from "./ffdnet.mjs";
import { mean } from "./statistics.mjs";

export const runtimeFolder = "build/peer/node_modules/onnxruntime-web";
export const modelPath = (data) => join(data, "peers/ffdnet_color.onnx");

/** The sets that the noise estimator has not seen, and the noise levels that FFDNet may choose from on each. */
export const unseenSets = {
  CC: { folder: "cc", sigmas: [15] },
  "PolyU, Canon": { folder: "polyu", camera: "Canon", sigmas: [8, 10, 13] },
};

/** The runtime is over 100 MB, so it is no dependency of the project's. */
export function installRuntime() {
  if (!existsSync(join(root, runtimeFolder))) {
    run("npm", "install", "--prefix", "build/peer", "--ignore-scripts", "onnxruntime-web@1.31");
  }
}

export function loadFfdnet(data) {
  installRuntime();
  return openFfdnet(
    createRequire(join(root, "build/peer/"))("onnxruntime-web"),
    readFileSync(modelPath(data)),
  );
}

/** For each set, the scores at the level that does best on it. */
export async function measure({ data }) {
  const [ffdnet, results] = [await loadFfdnet(data), {}];
  for (const [set, { folder, camera, sigmas }] of Object.entries(unseenSets)) {
    for (const sigma of sigmas) {
      const scores = [];
      for (const { shot, truth } of realPairs(data, folder, camera))
        scores.push(score(await ffdnet(shot, sigma), truth));
      if (!results[set] || mean(scores) > mean(results[set].scores)) results[set] = { sigma, scores };
    }
  }
  return results;
}
