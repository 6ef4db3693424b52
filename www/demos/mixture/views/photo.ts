/** A noisy photo to point at, beside an account of how the patch under the pointer is denoised. */
import { html } from "lit";
import { addNoise } from "../../../engine/index.ts";
import { photoImage } from "../../../ui/canvas.ts";
import type { Work } from "../../../ui/view/task.ts";
import type { Panels } from "../../../ui/view/view.ts";
import { choiceFor, photoChoice, sigmaSlider } from "../../shared/controls.ts";
import { fillIn } from "../../shared/grey-photo.ts";
import { photoTask } from "../../shared/host.ts";
import { cut, type Spot, type Square, squareAt } from "../../shared/square.ts";
import { componentMap, surpriseMap } from "../panels/maps.ts";
import { candidatesPanel, keptPanel, shrinkagePanel, versionsPanel } from "../panels/patch.ts";
import { photoPanel } from "../panels/photo.ts";
import { MixtureView } from "./mixture-view.ts";

const labels = {
  photo: "The photo",
  patch: "The patch",
  responsibilities: "The responsible components",
  kept: "What is kept",
  shrinkage: "Shrinkage",
};

const layers = { noisy: "Noisy", denoised: "Denoised", component: "Component", surprise: "Surprise" };

type Layer = keyof typeof layers;
type Picture = { image: ImageData; fraction: number };

/** Patches overlap by half. */
const strideOf = (side: number) => Math.floor(side / 2);

export class PhotoView extends MixtureView<typeof labels> {
  static panels = labels;

  get explanation() {
    const aboutLayer = {
      noisy: "Noise has been added to this photo.",
      denoised: "The model has removed the noise from this photo.",
      component: "Here every patch of a noisy photo is coloured by the component that suits it best.",
      surprise: "Here a patch is brighter the more it surprises the model.",
    }[this.host.state.layer];
    return `
      A patch is a small square of a photo. This model, a mixture, knows many kinds of patch, called its components.
      ${aboutLayer} Point at a smooth area, then at an edge. To clean a patch, the model keeps the patterns that its
      component expects and shrinks the rest, which must be noise. That is why edges stay sharp.`;
  }

  #hovered: Spot | null = null;

  readonly #photo = photoTask(this);

  readonly #scene = this.task(
    () => ({ clean: this.#photo.value, sigma: this.host.state.sigma, seed: this.host.state.seed }),
    async ({ clean, sigma, seed }) => {
      const noisy = { ...clean, data: await addNoise(clean.data, sigma, seed) };
      return { clean, noisy, sigma };
    },
  );

  readonly #explained = this.task(
    () => ({
      mixture: this.mixture.value,
      scene: this.#scene.value,
      left: this.#square?.left,
      top: this.#square?.top,
    }),
    async ({ mixture, scene, left, top }) => {
      const { prior, side } = mixture;
      const [clean, noisy] = [scene.clean, scene.noisy].map((photo) => cut(photo, { left, top, side }).data);
      const explanation = await prior.explain(noisy, scene.sigma);
      const { component, responsibilities, gains } = explanation;
      const [{ axes }, [likelihood]] = await Promise.all([
        prior.component(component),
        prior.logLikelihood(clean),
      ]);
      const bits = Math.log2(255) - likelihood;
      const detail = { left, top, side, component: component + 1, responsibilities, gains, bits };
      this.host.emit("explain", structuredClone(detail));
      return { ...explanation, mixture, side, clean, noisy, axes, bits };
    },
  );

  /** One for each layer, so that going back to a finished one costs nothing. */
  readonly #pictures = {
    noisy: this.#pictureTask("noisy"),
    denoised: this.#pictureTask("denoised"),
    component: this.#pictureTask("component"),
    surprise: this.#pictureTask("surprise"),
  };

  #pictureTask(layer: Layer) {
    const source = () => (layer === "surprise" ? this.#photo.value : this.#scene.value?.noisy);
    return this.task(
      () => ({ mixture: this.mixture.value, source: source() }),
      async ({ mixture, source }, { signal, report }: Work<Picture>) => {
        let picture = { image: photoImage(source), fraction: 0 };
        if (layer === "noisy") return picture;
        report(picture);
        const colour = {
          denoised: (pixels: Float32Array) => photoImage({ ...source, data: fillIn(pixels, source.data) }),
          component: (ranks: Float32Array) => componentMap(source, ranks, mixture.components),
          surprise: (bits: Float32Array) => surpriseMap(source, bits),
        }[layer];
        for await (const { values, fraction } of mixture.prior.map(layer, source, this.host.state.sigma)) {
          picture = { image: colour(values), fraction };
          report(picture);
          if (fraction < 1) await this.host.seen();
          signal.throwIfAborted();
        }
        return picture;
      },
      () => this.host.state.layer === layer,
    );
  }

  /** The patch under the mouse, or else the chosen one. */
  get #square(): Square | undefined {
    const photo = this.#scene.latest?.clean;
    const side = this.mixture.value?.side;
    if (!photo || !side) return undefined;
    return squareAt(photo, this.#hovered ?? this.host.state, side, strideOf(side));
  }

  #hover(spot: Spot | null): void {
    this.#hovered = spot;
    this.host.requestUpdate();
  }

  override controls() {
    const { host } = this;
    const layer = choiceFor(host, "layer", { label: "Layer", hideLabel: true, options: layers });
    return this.controlsWithSource([photoChoice(host), sigmaSlider(host)], layer);
  }

  panels() {
    const explained = this.mixture.value && this.#explained.latest;
    return {
      photo: this.#photoPanel(),
      patch: explained && versionsPanel(explained),
      responsibilities: explained && candidatesPanel(explained.mixture, explained.responsibilities),
      kept: explained && keptPanel(explained),
      shrinkage: explained && shrinkagePanel(explained.gains),
    };
  }

  #photoPanel() {
    const { layer } = this.host.state;
    const { latest, running } = this.#pictures[layer];
    const square = this.#square;
    if (!latest || !square) return undefined;
    return photoPanel({
      layer,
      image: latest.image,
      fraction: running && layer !== "noisy" ? latest.fraction : undefined,
      credit: this.#scene.latest?.clean.credit ?? "",
      square,
      stride: strideOf(square.side),
      onHover: (spot) => this.#hover(spot),
      onChoose: (spot) => {
        this.#hover(null);
        this.host.pointAt(spot);
      },
    });
  }

  override layout({ photo, patch, responsibilities, kept, shrinkage }: Panels<typeof labels>) {
    return html`<div class="split leading" .style=${"--left: 1.15fr"}>
      ${photo}<div class="stack">${patch}${responsibilities}${kept}${shrinkage}</div>
    </div>`;
  }

  override slide({ photo, patch, responsibilities, kept, shrinkage }: Panels<typeof labels>) {
    return html`<div class="across" .style=${"--columns: 1fr 1fr 1.05fr"}>
      ${photo}<div class="stack">${patch}${responsibilities}</div><div class="stack">${kept}${shrinkage}</div>
    </div>`;
  }
}
