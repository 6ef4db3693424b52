/** Why one patch was denoised as it was: who could have drawn it, and how much of each pattern was kept. */
import { html } from "lit";
import type { Explanation } from "#wasm/engine";
import type { ChartSpec } from "../../ui/chart/chart.ts";
import "../../ui/chart/chart.ts";
import { percent, sheet } from "../patches/sheets.ts";
import { cut, type Square } from "../shared/grey-photo.ts";
import { axesOf, portraitScale } from "./component.ts";
import type { Mixture, MixtureFigure } from "./element.ts";
import type { Scene } from "./photo-view.ts";

const shown = 8;

export function patchStory(figure: MixtureFigure, mixture: Mixture, scene: Scene, square: Square) {
  const { model, side } = mixture;
  const story = figure.derived.get("story", [model, scene, square.left, square.top], async () => {
    const [clean, noisy] = [scene.clean, scene.noisy].map((photo) => cut(photo, square).data);
    const components = await model.components();
    const explanation = await components.explain(noisy, scene.sigma);
    const { component, responsibilities, gains, denoised } = explanation;
    const { eigenvectors } = await axesOf(model, component, shown);
    const bits = await components.surprise(clean);
    figure.emit("explain", { ...square, component: component + 1, responsibilities, gains, bits });

    const patches = Float32Array.of(...noisy, ...denoised, ...clean);
    const captions = ["Noisy", "Denoised", "Original"];
    const kept = Array.from(gains.subarray(0, shown), (gain) => `${Math.round(100 * gain)}%`);
    return html`<div class="stack">
      <div class="patch">
        ${sheet({ title: "This patch", patches, side, scale: [0, 1], columns: 3, captions })}
        <p class="caption">
          Black is 0 and white is 255. Surprise: ${bits.toFixed(1)} bits per pixel.
        </p>
      </div>
      ${candidates(mixture, explanation)}
      ${sheet({ title: `What component ${component + 1} keeps`, patches: eigenvectors, side, columns: shown, captions: kept, note: "Its first eigenvectors, each stretched about mid grey, and the share that survives." })}
      <patchprior-chart .spec=${shrinkage(gains)}></patchprior-chart>
    </div>`;
  });
  return story ?? figure.renderLoading();
}

/** The most responsible components, the first of which is the chosen one. */
function candidates({ portraits, side }: Mixture, { responsibilities }: Explanation) {
  const area = side * side;
  const ranks = [...responsibilities.keys()]
    .filter((rank) => responsibilities[rank] > 0)
    .sort((a, b) => responsibilities[b] - responsibilities[a])
    .slice(0, 6);
  const patches = Float32Array.from(
    ranks.flatMap((rank) => [...portraits.subarray(rank * area, (rank + 1) * area)]),
  );
  const share = (value: number) => (value < 0.001 ? "<0.1%" : value > 0.995 ? ">99%" : percent(value));
  const captions = ranks.map((rank) => `no. ${rank + 1}\n${share(responsibilities[rank])}`);
  return sheet({
    title: "Which component is responsible?",
    patches,
    side,
    scale: portraitScale,
    columns: 6,
    captions,
  });
}

function shrinkage(gains: Float32Array): ChartSpec {
  return {
    title: "Shrinkage",
    x: { label: "Eigenvector" },
    y: { label: "Kept", unit: "%", domain: [0, 100] },
    series: [{ name: "Wiener gain", mark: "bars", y: Array.from(gains, (gain) => 100 * gain) }],
    height: 160,
  };
}
