/** The pixels that a figure's settings describe. */
import type { Csm } from "../../engine/index.ts";
import { type GreyPhoto, samplePhoto } from "../shared/grey-photo.ts";
import { cut, type Spot, squareAt } from "../shared/square.ts";
import type { CsmHost, CsmState } from "./fields.ts";
import { drawingPixels } from "./panels/drawing-pad.ts";
import type { Settings } from "./settings.ts";
import { side } from "./sizes.ts";

export type Kind = CsmState["stimulus" | "behind"];

export type Recipe = Pick<Settings, "contrast" | "orientation" | "drawing" | "photo" | "x" | "y"> & {
  stimulus: Kind;
  /** If there is one, it is used in place of `photo`. */
  ownPhoto: GreyPhoto | null;
  noise?: number;
  seed?: number;
};

/** A square of this side still covers the stimulus however it is turned. */
const turningSide = 34;

/** The figure's present settings for a stimulus without noise, as a task's inputs. */
export function recipeOf({ state, ownPhoto }: CsmHost, stimulus: Kind): Recipe {
  const { contrast, orientation, drawing, photo, x, y } = state;
  return { stimulus, contrast, orientation, drawing, photo, x, y, ownPhoto: ownPhoto ?? null };
}

export async function render(csm: Csm, recipe: Recipe): Promise<Float32Array> {
  const { orientation, contrast, noise, seed } = recipe;
  return csm.stimulus(await patternOf(recipe), { orientation, contrast, noise, seed });
}

async function patternOf(recipe: Recipe) {
  const { stimulus, drawing, photo, ownPhoto } = recipe;
  if (stimulus === "drawing") return drawingPixels(drawing);
  return stimulus === "photo" ? spotOf(ownPhoto ?? (await samplePhoto(photo)), recipe) : stimulus;
}

function spotOf(photo: GreyPhoto, spot: Spot): Float32Array {
  const { left, top } = squareAt(photo, spot, side);
  const room = Math.min(left, top, photo.width - side - left, photo.height - side - top);
  const margin = Math.min(room, (turningSide - side) / 2);
  return cut(photo, { left: left - margin, top: top - margin, side: side + 2 * margin }).data;
}
