/** The state of <patchprior-mixture>. */
import { diffusionSteps } from "../../engine/index.ts";
import { choice, type Field, flag, integer, seed, views } from "../../ui/figure/fields.ts";
import type { SampleName } from "../shared/grey-photo.ts";
import { patchFields } from "../shared/host.ts";

/** The same as `diffusionSteps`, for panels, which import only types from the engine. */
export const lastTime = diffusionSteps;
export const mostComponents = 200;
export const mostSteps = 100;
export const diffusedPatches = 16;
export const fallingSteps = 40;

const count = integer(1, 32, 12);
const steps = integer(0, mostSteps, 0);

/** The settings that determine a trained mixture, in the order that the `trained` attribute lists them. */
export type Recipe = readonly [photo: SampleName, count: number, seed: number, steps: number];

const trained: Field<Recipe | "none"> = {
  initial: "none",
  expected: "none, or a photo, a count, a seed and a number of steps, such as camera,12,1,40",
  parse(text) {
    if (text === "none") return text;
    const words = text.split(",");
    const recipe = [patchFields.photo, count, seed, steps].map((field, at) => field.parse(words[at] ?? ""));
    return words.length === 4 && !recipe.includes(undefined) ? (recipe as unknown as Recipe) : undefined;
  },
};

export const fields = {
  view: views(
    {
      photo: "On a photo",
      components: "Components",
      train: "Train your own",
      falling: "Dead leaves",
      diffusion: "From noise",
      samples: "Samples",
      leaves: "Learned edges",
    },
    "components",
  ),
  ...patchFields,
  /** The chosen component's rank by weight, from 1. The default, 0, stands for the heaviest strong edge. */
  component: integer(0, mostComponents, 0),
  /** How many samples make a row, and a column. */
  grid: choice([4, 8, 16], 8),
  layer: choice(["noisy", "denoised", "component", "surprise"], "noisy"),
  /** How many components to train. */
  count,
  /** How many steps of EM have been taken. */
  steps,
  playing: flag(false),
  /** A trained mixture that the other views show in place of the bundled one. */
  trained,
  /** How many steps of reverse diffusion have been taken, and whether they go on by themselves. */
  time: integer(0, lastTime, 0),
  diffusing: flag(true),
  /** Which of the diffusing patches is followed, from 1. */
  follow: integer(1, diffusedPatches, 5),
  /** How far the fall of the leaves has gone, and whether it goes on by itself. */
  fallen: integer(0, fallingSteps, 0),
  falling: flag(true),
};
