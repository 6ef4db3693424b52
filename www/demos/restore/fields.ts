/** The state of <patchprior-restore>. */
import { cleanSamples } from "../../samples/index.ts";
import { choice, type Field, integer, number, type State, views } from "../../ui/figure/fields.ts";
import { sampleNames } from "../shared/grey-photo.ts";
import { type TeachingHost, teachingFields } from "../shared/host.ts";
import { strokesField } from "./strokes.ts";

export const longestWords = 60;
export const mostMissing = 98;
export const brushWidths = { min: 2, max: 48 };

const words: Field<string> = {
  initial: "What was under these words?",
  expected: `at most ${longestWords} characters`,
  parse: (text) => (text.length <= longestWords ? text : undefined),
};

export const fields = {
  view: views({ erase: "Erase", blur: "Shake", guesses: "Guesses" }),
  ...teachingFields,
  photo: choice(sampleNames, "astronaut"),
  x: number(0, 1, cleanSamples.astronaut.focus.x),
  y: number(0, 1, cleanSamples.astronaut.focus.y),
  prior: choice(["white", "gaussian", "mixture"], "mixture"),
  /** Which of the next three says what is erased. */
  damage: choice(["pixels", "brush", "text"], "pixels"),
  /** The percentage of the pixels to throw away. */
  missing: integer(0, mostMissing, 80),
  strokes: strokesField(
    "6-22.70-60.34-104.52-150.28-196.60-236.40_6-30.150-70.176-112.148-160.170-204.132-238.150_6-48.240-84.204-130.232-178.198-224.228_6-178.84-168.120-128.124",
  ),
  text: words,
  /** The width of the next stroke. */
  brush: integer(brushWidths.min, brushWidths.max, 8),
  /** The path of the camera. Only its last stroke counts. */
  shake: strokesField("6-70.176-78.132-104.100-140.94-160.116-150.146-124.150-116.124-146.84-190.70"),
  /** What is hidden from the guesses. */
  hole: strokesField("52-104.140-150.140_3-30.214-80.236-150.226-226.196"),
};

export type RestoreHost = TeachingHost<State<typeof fields>>;
