/** A learned component beside the component of the dead leaves model that is most like it. */
import { html, nothing } from "lit";
import { hasModel } from "../../engine/assets.ts";
import { message } from "../../ui/controls.ts";
import { bundledModel, type Model } from "../patches/models.ts";
import { aboutMean, scaleFor, sheet } from "../patches/sheets.ts";
import { axesOf, besideChooser, chosenIn, spectrumChart } from "./component.ts";
import type { Mixture, MixtureFigure } from "./element.ts";

const shown = 18;

const texture =
  "This component is about as busy on either side: it is more like one leaf than two, so no edge matches it well.";

const explanation = `
  Why do the components look like this? Picture the world as textured leaves lying on one another. A patch then sees
  either one leaf, or two that meet at an edge and have nothing to do with each other. That recipe alone gives
  components much like the learned ones: look for eigenvectors that ripple on one side of the edge and stay flat on
  the other.`;

export function leavesView(figure: MixtureFigure) {
  const { mixture } = figure;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderSide()}${figure.renderResample()}</div>
    ${mixture ? besideChooser(figure, mixture, detail(figure, mixture)) : figure.renderLoading()}
    <p class="caption">
      The match is the one, from a gallery of the model’s edges, that best explains the learned component’s samples. This
      model’s contrasts and share of edges are fitted to photographs, and may differ from the paper’s.
    </p>
  `;
}

function detail(figure: MixtureFigure, mixture: Mixture) {
  const { model, side, deviations, edges } = mixture;
  if (!hasModel(`dead-leaves-${side}`)) {
    return message({ text: `There is no ${side}×${side} dead leaves model here to compare with.` });
  }
  const leaves = bundledModel("dead-leaves", side);
  const index = chosenIn(mixture, figure);
  const { seed } = figure.state;
  const scale = scaleFor(deviations[index]);

  const column = async (heading: string, model: Model, index: number) => {
    const { eigenvectors, spectrum } = await axesOf(model, index, shown);
    const samples = await (await model.components()).sample(index, 12, seed);
    const view = html`<div class="stack tight">
      <h2>${heading}</h2>
      ${sheet({ title: "Eigenvectors", patches: eigenvectors, side, columns: 6 })}
      ${sheet({ title: "Samples", patches: samples, side, columns: 6, scale })}
    </div>`;
    return { view, spectrum };
  };

  const pair = figure.derived.get("leaves", [model, index, seed], async () => {
    const match = await (await model.components()).nearest(index, await leaves.components());
    const learned = await column(`Learned, no. ${index + 1}`, model, index);
    const built = await column("Dead leaves", leaves, match);
    return html`
      <div class="pair">${learned.view}${built.view}</div>
      <p class="caption">Each eigenvector is stretched about mid grey. Samples: ${aboutMean(scale).toLowerCase()}</p>
      ${spectrumChart({ Learned: learned.spectrum, "Dead leaves": built.spectrum })}
      ${edges[index] ? nothing : message({ text: texture })}
    `;
  });
  return pair ?? figure.renderLoading();
}
