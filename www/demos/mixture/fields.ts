/** The state of <patchprior-mixture>. */
import { choice, flag, integer, views } from "../../ui/figure/fields.ts";
import { patchFields } from "../patches/patch-figure.ts";

export const mostComponents = 200;
export const mostSteps = 100;

export const fields = {
  view: views({
    components: "Components",
    samples: "Samples",
    leaves: "Dead leaves",
    photo: "On a photo",
    train: "Train your own",
  }),
  ...patchFields,
  /** The rank by weight, from 1. With 0, the heaviest strong edge. */
  component: integer(0, mostComponents, 0),
  /** How many samples make a row, and a column. */
  grid: choice([4, 8, 16], 8),
  layer: choice(["noisy", "denoised", "component", "surprise"], "noisy"),
  /** How many components to train. */
  count: integer(1, 32, 12),
  /** How many steps of EM have been taken. */
  steps: integer(0, mostSteps, 0),
  playing: flag(false),
};
