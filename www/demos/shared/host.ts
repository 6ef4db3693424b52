/** The state that the teaching figures share, and what their views may ask of them. */
import { cleanSamples } from "../../samples/index.ts";
import { choice, type Field, integer, number, type State, seed } from "../../ui/figure/fields.ts";
import type { Host } from "../../ui/view/host.ts";
import type { View } from "../../ui/view/view.ts";
import { type GreyPhoto, type SampleName, sampleNames, samplePhoto } from "./grey-photo.ts";
import type { Spot } from "./square.ts";

const kept: Field<number | "none"> = {
  initial: "none",
  expected: `none, or ${seed.expected}`,
  parse: (text) => (text === "none" ? text : seed.parse(text)),
};

export const teachingFields = {
  seed,
  /** The seed of a game, chain or training run in one view, kept while another view has changed `seed`. */
  kept,
  photo: choice(sampleNames, "camera"),
  x: number(0, 1, cleanSamples.camera.focus.x),
  y: number(0, 1, cleanSamples.camera.focus.y),
};
export const teachingControls = { seed: "Draw again", photo: "Photo" };

/** For the figures about patch priors. */
export const patchFields = { ...teachingFields, side: choice([8, 16], 8), sigma: integer(0, 75, 25) };
export const patchControls = { ...teachingControls, side: "Patch size", sigma: "Noise level" };

export interface TeachingHost<Values = State<typeof teachingFields>> extends Host<Values> {
  /** The reader's own photo, while it is the chosen one. */
  readonly ownPhoto: GreyPhoto | undefined;
  /** Whether the reader has opened a photo, even if a sample is the chosen one now. */
  readonly hasOwnPhoto: boolean;
  choosePhoto(photo: SampleName | "own"): void;
  openPhoto(file: Blob): Promise<void>;
  pointAt(spot: Spot): void;
  resample(): void;
}

export type PatchHost = TeachingHost<State<typeof patchFields>>;

/** Names the work of opening the reader's photo, for `run`, `running` and `cancel`. */
export const openingPhoto = "open photo";

/** A task that loads the chosen photo, but only while `isWanted` returns true. */
export function photoTask(view: Pick<View<TeachingHost>, "host" | "task">, isWanted?: () => boolean) {
  return view.task(
    () => ({ chosen: view.host.ownPhoto ?? view.host.state.photo }),
    async ({ chosen }) => (typeof chosen === "string" ? samplePhoto(chosen) : chosen),
    isWanted,
  );
}

/** Some fields of the state, as the inputs of a task. */
export function pick<Values, Name extends keyof Values>({ state }: Host<Values>, ...names: Name[]) {
  return Object.fromEntries(names.map((name) => [name, state[name]])) as Pick<Values, Name>;
}

/** The name of the panel that is shown alone, or "all". */
export const shownPanel = ({ state }: Host) => (state as { panel: string }).panel;
