/** One noisy crop, denoised by each of the chosen priors in turn. */
import { html, nothing } from "lit";
import { type PriorKind, priorKinds } from "../../engine/priors/kinds.ts";
import { button, progress, toggle } from "../../ui/controls.ts";
import { saveCsv } from "../../ui/csv.ts";
import { greyImage, painted } from "../../ui/patch-grid.ts";
import { cut, type GreyPhoto, squareAt } from "../shared/grey-photo.ts";
import type { Spot } from "../shared/spot-picker.ts";
import "../shared/spot-picker.ts";
import { descriptions } from "./descriptions.ts";
import type { CompareFigure } from "./element.ts";
import { Race, type Result } from "./race.ts";

const cropSide = 96;

const explanation = `
  The same noisy crop, cleaned by each model with nothing but what it believes about patches. A Gaussian has one filter
  for the whole picture, so it must leave noise in the flat parts or blur the edges. Mixtures choose a filter for each
  patch. Look at a smooth area and at a sharp edge, then at the PSNR: higher is closer to the original.`;

export function denoiseView(figure: CompareFigure) {
  const { photo } = figure;
  return html`
    ${figure.renderMissingSide()}
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderPhotoChoice()}${figure.renderSigma()}${figure.renderSide()}${figure.renderResample("New noise")}</div>
    ${figure.shows("model") ? html`<fieldset class="row" aria-label="Models">${modelChoice(figure)}</fieldset>` : nothing}
    ${photo ? contest(figure, photo) : figure.renderLoading()}
  `;
}

function modelChoice(figure: CompareFigure) {
  const { models } = figure.state;
  return priorKinds.map((kind) =>
    toggle({
      label: descriptions[kind].name,
      checked: models.includes(kind),
      onChange: (checked) =>
        figure.set({
          models: priorKinds.filter((other) => (other === kind ? checked : models.includes(other))),
        }),
    }),
  );
}

function contest(figure: CompareFigure, photo: GreyPhoto) {
  const { sigma, seed, models } = figure.state;
  const { side } = figure;
  const square = squareAt(photo, figure.state, Math.min(cropSide, photo.width, photo.height));
  const whole = figure.derived.get("whole", [photo], async () => greyImage(photo.data, photo.width, [0, 1]));
  const race = figure.derived.get("crop", [photo, square.left, square.top, side, sigma, seed], () =>
    Race.prepare(cut(photo, square), side, sigma, seed),
  );
  if (!race || !whole) return figure.renderLoading();
  figure.derived.get<void>("race", [race, models], (work) => race.run(models, figure, work));

  const picker = html`<div class="stack tight">
    <patchprior-spot label="The crop to denoise" .image=${whole} .square=${square} stride="8"
      @choose=${({ detail }: CustomEvent<Spot>) => figure.pointAt(detail)}></patchprior-spot>
    <p class="caption">Click to move the crop. ${photo.credit}</p>
  </div>`;
  return html`
    <div class=${figure.shows("photo") ? "split" : ""} .style=${"--left: 0.36fr"}>
      ${figure.shows("photo") ? picker : nothing}
      <div class="stack">
        <div class="crops">
          ${crop("Original", race.original, "")} ${crop("Noisy", race.noisy.image, decibels(race.noisy))}
          ${models.map((kind) => entrant(race, kind))}
        </div>
        ${status(figure, race)}
      </div>
    </div>
    <p class="caption">
      Black is 0 and white is 255. The paper scores separate patches; here they overlap by half and are averaged, and each
      keeps its noisy mean. ${figure.shows("photo") ? nothing : photo.credit}
    </p>
  `;
}

function decibels({ psnr, fraction }: Result): string {
  if (psnr === undefined) return `${Math.floor(100 * fraction)}% done`;
  // Beyond this, the only difference from the original is rounding.
  return psnr > 100 ? "identical" : `${psnr.toFixed(2)} dB`;
}

function entrant(race: Race, kind: PriorKind) {
  const result = race.results.get(kind);
  return crop(descriptions[kind].name, (result ?? race.noisy).image, result ? decibels(result) : "waiting");
}

function crop(name: string, image: ImageData, score: string) {
  return html`<figure>
    <canvas class="pixelated" role="img" aria-label="The crop: ${name}" ${painted(image)}></canvas>
    <figcaption><strong>${name}</strong> <span class="numeric">${score}</span></figcaption>
  </figure>`;
}

function status(figure: CompareFigure, race: Race) {
  const { models } = figure.state;
  const next = models.find((kind) => !race.isDone(kind));
  if (next && figure.running("race")) {
    return progress({
      label: descriptions[next].name,
      fraction: race.results.get(next)?.fraction,
      onCancel: () => figure.pause(),
    });
  }
  const save = () => {
    const rows = models.map((kind) => [
      descriptions[kind].name,
      race.side,
      race.sigma,
      race.results.get(kind)?.psnr ?? "",
    ]);
    saveCsv("Denoised crop", { columns: ["Model", "Patch side", "Noise sigma", "PSNR (dB)"], rows });
  };
  return html`<div class="row">
    ${next ? button({ label: "Continue", icon: "play", onClick: () => figure.play() }) : button({ label: "CSV", icon: "download", kind: "quiet", onClick: save })}
  </div>`;
}
