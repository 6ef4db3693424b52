/** A camera shake that the reader draws, and the picture with it undone. */
import { html } from "lit";
import { addBlur, addNoise } from "../../../engine/index.ts";
import { greyImage, photoImage } from "../../../ui/canvas.ts";
import { picture } from "../../../ui/panels.ts";
import type { Work } from "../../../ui/view/task.ts";
import { cut } from "../../shared/square.ts";
import { brushMask, shakeKernel, shakeZoom } from "../damage.ts";
import { type Answer, answerPanel, imageCanvas, widest } from "../panels/pictures.ts";
import { type Drawn, sketch } from "../panels/sketch.ts";
import { padSide, readStrokes, type Stroke, writeStrokes } from "../strokes.ts";
import { RestoreView, splittingCaption } from "./restore-view.ts";

const labels = { blurred: "The blurred photo", restored: "Brought back", shake: "The shake" };

/** The camera's noise, in grey levels. Without any, undoing a blur would need no prior. */
const sigma = 2;
const penWidth = 6;
const whiteOnDarkGrey = [-0.1, 1] as const;
const noShake: Stroke = { width: penWidth, points: [[padSide / 2, padSide / 2]] };

export class BlurView extends RestoreView<typeof labels> {
  static panels = labels;

  readonly explanation = `
    A shaken camera smears every point of light along the same path. Even knowing the path, many sharp pictures would give
    nearly this blur, and the prior must choose among them. Draw a shake of your own.`;

  readonly #blurred = this.task(
    () => ({ scene: this.scene.value, shake: this.host.state.shake, seed: this.host.state.seed }),
    async ({ scene: { photo, square, clean }, shake, seed }) => {
      const path = readStrokes(shake).at(-1) ?? noShake;
      const blur = shakeKernel(path);
      // Light from outside the square is blurred into it, as it would be in a camera.
      const smeared = cut(await addBlur(photo, blur), square);
      const blurred = { ...smeared, data: await addNoise(smeared.data, sigma, seed) };
      const mask = brushMask(padSide, [{ ...path, width: penWidth }]);
      const trail = greyImage(Float32Array.from(mask), padSide, whiteOnDarkGrey);
      return { clean, blur, blurred, image: photoImage(blurred), trail };
    },
  );

  readonly #answer = this.task(
    () => ({ damaged: this.#blurred.value, prior: this.host.state.prior }),
    ({ damaged: { blurred, clean, blur }, prior }, work: Work<Answer>) =>
      this.restoreInPasses(blurred, clean, { blur, sigma, prior }, work),
  );

  override controls() {
    return this.controlsWith();
  }

  panels() {
    const { latest: damaged } = this.#blurred;
    const { latest: answer } = this.#answer;
    return {
      blurred:
        damaged &&
        picture({ title: "Blurred", body: imageCanvas("The blurred picture", damaged.image), widest }),
      restored: answer && answerPanel(answer),
      shake: damaged && this.#shakePanel(damaged.trail),
    };
  }

  #shakePanel(image: ImageData) {
    const onDraw = ({ stroke }: Drawn) => this.host.set({ shake: writeStrokes([stroke]) });
    return picture({
      title: "The shake",
      subtitle: `at ${shakeZoom} times its size`,
      body: sketch({ label: "Draw a shake", image, width: penWidth, ink: "#ffb000", onDraw }),
      key: html`<p class="caption">Draw here to shake the camera.</p>`,
      widest,
    });
  }

  override caption() {
    return `The blurred photo also has noise of ${sigma} grey levels. ${this.methodCaption(splittingCaption)}`;
  }
}
