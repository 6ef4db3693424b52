/** A small mixture learning from one photo, a step of EM at a time. */
import { html, nothing } from "lit";
import type { Lesson as EngineLesson, LessonProgress } from "#wasm/engine";
import { type Remote, resident } from "../../engine/workers/engines.ts";
import type { ChartSpec } from "../../ui/chart/chart.ts";
import "../../ui/chart/chart.ts";
import { button, slider } from "../../ui/controls.ts";
import { download } from "../../ui/download.ts";
import { greyImage, painted } from "../../ui/patch-grid.ts";
import { eachStretched, percent } from "../patches/sheets.ts";
import type { GreyPhoto } from "../shared/grey-photo.ts";
import { modelPicker } from "./components-view.ts";
import type { MixtureFigure } from "./element.ts";
import { mostSteps } from "./fields.ts";

type Lesson = { open(): Promise<Remote<EngineLesson>>; gaussianBits: number; picture: ImageData };

const side = 8;
const shown = 4;
/** Slow enough to watch. */
const stepMilliseconds = 180;

const explanation = `
  Expectation-maximisation (EM) repeats two moves: share each patch among the components that could have drawn it, then
  refit each component to its share. They start as static at different contrasts. Press Play: the first steps teach
  them that photos are smooth, and later ones share out the directions of edges.`;

export function trainView(figure: MixtureFigure) {
  const { photo } = figure;
  const { count, seed } = figure.state;
  const lesson = photo && figure.derived.get("lesson", [photo, count, seed], () => start(photo, count, seed));
  const progress = lesson && follow(figure, lesson);
  return html`
    ${figure.renderExplanation(explanation)}
    <div class="row">${figure.renderPhotoChoice()}${countSlider(figure)}${figure.renderResample("New start")}</div>
    <div class="row">${transport(figure)}${lesson && modelButtons(figure, lesson)}</div>
    ${
      progress
        ? html`<div class="split" .style=${"--left: 1.6fr"}>
            ${components(progress)}
            <div class="stack">
              <patchprior-chart .spec=${learningCurve(progress, lesson)}></patchprior-chart>
              <canvas class="thumbnail" role="img" aria-label="The photo being learned from" ${painted(lesson.picture)}></canvas>
            </div>
          </div>`
        : figure.renderLoading()
    }
    <p class="caption">
      ${photo?.credit} Each step here uses 4,000 of its 8×8 patches; the paper takes 4,000 steps of 20,000 from 200 photos.
      A downloaded model also works with <code>patchprior denoise --model</code>.
    </p>
  `;
}

async function start({ data, width }: GreyPhoto, count: number, seed: number): Promise<Lesson> {
  const open = resident((services) => services.startLesson(data, width, side, count, seed));
  return { open, gaussianBits: await (await open()).gaussianBits(), picture: greyImage(data, width, [0, 1]) };
}

/** Brings the training to the step in the figure's state, and while playing asks for the next. */
function follow(figure: MixtureFigure, lesson: Lesson): LessonProgress | undefined {
  const { steps, playing } = figure.state;
  const progress = figure.derived.get<LessonProgress>(
    "training",
    [lesson, steps],
    async ({ signal, report }) => {
      const training = await lesson.open();
      for (;;) {
        await training.stepTowards(steps);
        const progress = await training.progress(shown);
        if (progress.steps === steps) {
          figure.emit("step", { steps, bits: progress.bits[steps] });
          return progress;
        }
        report(progress);
        await figure.nextFrame();
        signal.throwIfAborted();
      }
    },
  );
  if (playing && figure.derived.isCurrent("training")) {
    figure.derived.get("next step", [progress, playing], async ({ signal }) => {
      await new Promise((resolve) => setTimeout(resolve, stepMilliseconds));
      await figure.nextFrame();
      signal.throwIfAborted();
      if (steps < mostSteps) figure.step();
      else figure.pause();
    });
  }
  return progress;
}

function countSlider(figure: MixtureFigure) {
  const onInput = (count: number) => figure.set({ count, steps: 0 });
  return figure.shows("train")
    ? slider({ label: "Components", value: figure.state.count, min: 1, max: 32, onInput })
    : nothing;
}

function transport(figure: MixtureFigure) {
  const { playing, steps } = figure.state;
  if (!figure.shows("train")) return nothing;
  return html`
    ${button({ label: playing ? "Pause" : "Play", icon: playing ? "pause" : "play", kind: "primary", onClick: () => (playing ? figure.pause() : figure.play()) })}
    ${button({ label: "Step", icon: "step", disabled: steps === mostSteps, onClick: () => figure.step() })}
    ${button({ label: "Reset", icon: "reset", onClick: () => figure.set({ steps: 0, playing: false }) })}
  `;
}

function modelButtons(figure: MixtureFigure, lesson: Lesson) {
  if (!figure.shows("model")) return nothing;
  const withFile = (use: (file: Blob) => unknown) => () =>
    figure.run("save", async () => {
      await use(new Blob([(await (await lesson.open()).toBytes()) as BlobPart]));
    });
  return html`
    ${button({ label: "Explore it", onClick: withFile((file) => figure.openModel(file, "the mixture that you trained")) })}
    ${button({ label: "Download model", icon: "download", onClick: withFile((file) => download("my-gmm-8.safetensors", file)) })}
    ${modelPicker(figure)}
  `;
}

function components({ steps, weights, deviations, eigenvectors, samples }: LessonProgress) {
  const length = shown * side * side;
  const of = (patches: Float32Array, index: number) => patches.subarray(index * length, (index + 1) * length);
  const card = (weight: number, index: number) => html`<div>
    <patchprior-patches quiet label="Eigenvectors and samples of component ${index + 1}" .side=${side} .columns=${shown}
      .patches=${Float32Array.of(...of(eigenvectors, index), ...of(samples, index))} .style=${"--patch-gap: 1px"}></patchprior-patches>
    <p class="caption numeric">${percent(weight)}, contrast ${(255 * deviations[index]).toFixed(1)}</p>
  </div>`;
  return html`<div class="stack tight">
    <h2 class="minor">After ${steps} ${steps === 1 ? "step" : "steps"}</h2>
    <div class="cards">${Array.from(weights, card)}</div>
    <p class="caption">
      Each component’s first four eigenvectors above four of its samples, then its weight and its standard deviation in grey levels. ${eachStretched}
    </p>
  </div>`;
}

function learningCurve({ bits }: LessonProgress, { gaussianBits }: Lesson): ChartSpec {
  return {
    title: "Fit to the photo",
    x: { label: "Step of EM", domain: [0, Math.max(10, 10 * Math.ceil((bits.length - 1) / 10))] },
    y: { label: "Log likelihood", unit: "bits/pixel" },
    series: [
      { name: "Mixture", mark: bits.length > 30 ? "line" : "line-and-points", x: [...bits.keys()], y: bits },
    ],
    rules: [{ axis: "y", value: gaussianBits, label: "one Gaussian" }],
    height: 260,
  };
}
