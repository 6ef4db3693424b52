/** Every component by weight, and the chosen one's eigenvectors, samples and spectrum. */
import { html, nothing } from "lit";
import { filePicker, segmented } from "../../ui/controls.ts";
import { aboutMean, eachStretched, percent, scaleFor, sheet } from "../patches/sheets.ts";
import { axesOf, besideChooser, chosenIn, spectrumChart } from "./component.ts";
import type { Mixture, MixtureFigure } from "./element.ts";

const explanation = `
  The mixture says that every small patch of a photograph was drawn from one of these Gaussians. Nobody told it
  about edges, yet as you go down the list the components turn from plain texture into edges at every angle and
  place. A component’s eigenvectors are the patterns that it expects, and its spectrum says how strongly.`;

export function componentsView(figure: MixtureFigure) {
  const { mixture } = figure;
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderSide()}${gridChoice(figure)}${figure.renderResample()}${modelPicker(figure)}</div>
    ${mixture ? besideChooser(figure, mixture, detail(figure, mixture)) : figure.renderLoading()}
  `;
}

export function gridChoice(figure: MixtureFigure) {
  const options = ([4, 8, 16] as const).map((grid) => [grid, String(grid * grid)] as const);
  const onChange = (grid: 4 | 8 | 16) => figure.set({ grid });
  return figure.shows("grid")
    ? segmented({ label: "Samples", value: figure.state.grid, options, onChange })
    : nothing;
}

export function modelPicker(figure: MixtureFigure) {
  const onFiles = ([file]: File[]) => figure.openModel(file);
  return figure.shows("model") ? filePicker({ label: "Open a model", icon: "plus", onFiles }) : nothing;
}

function detail(figure: MixtureFigure, mixture: Mixture) {
  const { model, side, weights, deviations } = mixture;
  const { grid, seed } = figure.state;
  const index = chosenIn(mixture, figure);
  const axes = figure.derived.get("axes", [model, index], async () => {
    const { eigenvectors, spectrum } = await axesOf(model, index, 64);
    const title = `Component ${index + 1}`;
    // Whole templates are kept, so that drawing new samples leaves the rest alone.
    return {
      heading: html`<h2>${title} <span class="caption">draws ${percent(weights[index])} of all patches</span></h2>`,
      eigenvectors: sheet({
        title: "Eigenvectors",
        patches: eigenvectors,
        side,
        note: `Strongest first. ${eachStretched}`,
      }),
      spectrum: spectrumChart({ [title]: spectrum }),
    };
  });
  const samples = figure.derived.get("component samples", [model, index, grid, seed], async () => {
    const patches = await (await model.components()).sample(index, grid * grid, seed);
    const scale = scaleFor(deviations[index]);
    return sheet({ title: "Samples", patches, side, scale, note: aboutMean(scale) });
  });
  return axes
    ? html`${axes.heading}<div class="pair">${axes.eigenvectors}${samples}</div>${axes.spectrum}`
    : figure.renderLoading();
}
