/** A noisy photo to point at, beside the story of the patch under the pointer. */
import { html, nothing } from "lit";
import { sharedEngine } from "../../engine/workers/engines.ts";
import { progress, segmented } from "../../ui/controls.ts";
import { greyImage } from "../../ui/patch-grid.ts";
import { fillIn, type Grey, type GreyPhoto, squareAt } from "../shared/grey-photo.ts";
import type { Spot } from "../shared/spot-picker.ts";
import "../shared/spot-picker.ts";
import type { Mixture, MixtureFigure } from "./element.ts";
import { componentKey, componentMap, surpriseKey, surpriseMap } from "./maps.ts";
import { patchStory } from "./patch-story.ts";

/** A photo, and the same with noise of standard deviation `sigma`. */
export type Scene = { clean: GreyPhoto; noisy: Grey; sigma: number };
type Layer = MixtureFigure["state"]["layer"];
type Picture = { image: ImageData; fraction: number };

const layers: [Layer, string][] = [
  ["noisy", "Noisy"],
  ["denoised", "Denoised"],
  ["component", "Component"],
  ["surprise", "Surprise"],
];

const keys = {
  noisy: html`<p class="caption">The noise is white, and is added here.</p>`,
  denoised: html`<p class="caption">
    The paper’s filter for single patches, averaged where they overlap by half. The photo denoiser does more.
  </p>`,
  component: componentKey,
  surprise: surpriseKey,
};

const explanation = `
  Point at the photo, and click to hold a spot. To clean a patch, the mixture first asks which component most probably
  drew it. It then keeps the patterns that this component expects and shrinks the rest, which must be noise. Compare
  a smooth area with an edge: the filter is different everywhere, and that is why edges stay sharp.`;

export function photoView(figure: MixtureFigure) {
  const { mixture, photo } = figure;
  const { layer, sigma, seed } = figure.state;
  const scene =
    photo && figure.derived.get("scene", [photo, sigma, seed], () => addNoise(photo, sigma, seed));
  const onChange = (layer: Layer) => figure.set({ layer });
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderPhotoChoice()}${figure.renderSigma()}${figure.renderSide()}</div>
    ${
      mixture && scene
        ? html`<div class="split" .style=${"--left: 1.15fr"}>
            <div class="stack tight">
              ${figure.shows("layer") ? segmented({ label: "Layer", hideLabel: true, value: layer, options: layers, onChange }) : nothing}
              ${picture(figure, mixture, scene)}
            </div>
            ${patchStory(figure, mixture, scene, squareAt(scene.clean, figure.spot, mixture.side, strideOf(mixture)))}
          </div>`
        : figure.renderLoading()
    }
  `;
}

const strideOf = ({ side }: Mixture) => Math.floor(side / 2);

async function addNoise(clean: GreyPhoto, sigma: number, seed: number): Promise<Scene> {
  const { services } = await sharedEngine();
  return { clean, noisy: { ...clean, data: await services.addNoise(clean.data, sigma, seed) }, sigma };
}

function picture(figure: MixtureFigure, mixture: Mixture, scene: Scene) {
  const { layer } = figure.state;
  const stride = strideOf(mixture);
  const { image, fraction } = pictureOf(figure, mixture, scene, layer) ?? {};
  if (!image) return figure.renderLoading();
  return html`
    <patchprior-spot label="The patch to explain" .image=${image} .stride=${stride}
      .square=${squareAt(image, figure.spot, mixture.side, stride)}
      @choose=${({ detail }: CustomEvent<Spot>) => figure.pointAt(detail)}
      @hover=${({ detail }: CustomEvent<Spot | null>) => figure.hover(detail)}></patchprior-spot>
    ${keys[layer]}
    <p class="caption">${scene.clean.credit}</p>
    ${layer !== "noisy" && figure.running(layer) ? progress({ label: "Working", fraction }) : nothing}
  `;
}

/** The picture so far, and the share of it that is finished. */
function pictureOf(figure: MixtureFigure, mixture: Mixture, { clean, noisy, sigma }: Scene, layer: Layer) {
  const source = layer === "surprise" ? clean : noisy;
  const { data, width } = source;
  const { model } = mixture;
  const start = {
    denoised: async () => (await model.prior()).restore(data, width, sigma),
    component: async () => (await model.components()).mapComponents(data, width, sigma),
    surprise: async () => (await model.components()).mapSurprise(data, width),
  };
  const colour = {
    denoised: (pixels: Float32Array) => greyImage(fillIn(pixels, data), width, [0, 1]),
    component: (ranks: Float32Array) => componentMap(source, ranks, mixture),
    surprise: (bits: Float32Array) => surpriseMap(source, bits),
  };
  return figure.derived.get<Picture>(layer, [model, source], async ({ signal, report }) => {
    let picture = { image: greyImage(data, width, [0, 1]), fraction: 0 };
    if (layer === "noisy") return picture;
    report(picture);
    for await (const { values, fraction } of figure.stepsOf(await start[layer](), signal)) {
      picture = { image: colour[layer](values), fraction };
      report(picture);
    }
    return picture;
  });
}
