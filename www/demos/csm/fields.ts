/** The state of <patchprior-csm>. */
import { choice, flag, integer, list, type State, views } from "../../ui/figure/fields.ts";
import { type TeachingHost, teachingFields } from "../shared/host.ts";
import { changesField, settingFields } from "./settings.ts";
import { cellCount, componentCount, side } from "./sizes.ts";

export const mostSteps = 24_000;
export const widestBar = 16;

/** Cells are numbered from 1. The default has a small receptive field, and is the nearest such cell to the middle. */
const cell = integer(1, cellCount, 50);

export const fields = {
  view: views({
    sampler: "Sampler",
    contour: "Illusory contour",
    occlusion: "Behind a bar",
    correlations: "Correlations",
    learning: "Learning",
    tuning: "Tuning",
    variance: "Variance",
    mixing: "Mixing",
  }),
  ...teachingFields,
  ...settingFields,

  method: choice(["gibbs", "hmc"], "gibbs"),
  start: choice(["posterior", "prior"], "posterior"),
  steps: integer(0, mostSteps, 0),
  changes: changesField,
  playing: flag(false),
  speed: choice(["slow", "medium", "fast", "fastest"], "medium"),
  /** Whether Step takes the ten updates of g at once. */
  together: flag(false),
  /** Whether the sampler shows its further controls, its formulas and its traces. */
  details: flag(true),
  /** The cells whose traces are drawn. Of the default two, one prefers horizontal and one vertical. */
  watch: list(cell, [115, 135], 4),

  /** The model that looks behind the bar. */
  model: choice(["control", "ten", "contours"], "contours"),
  behind: choice(["line", "crossed", "grating", "plaid", "contour", "photo", "drawing"], "line"),
  /** The bar's width, its distance from the middle, its angle, and whether it hides pixels or erases them. */
  bar: integer(0, widestBar, 8),
  place: integer(-side / 2, side / 2, 0),
  slant: integer(0, 180, 90),
  gap: choice(["hidden", "blank"], "hidden"),

  /** For the time course: the model's components, how the gap in the line is shown, and whether its pieces are turned. */
  components: choice(["hand-built", "learned", "control"], "learned"),
  stretch: choice(["blank", "hidden"], "blank"),
  crossed: flag(false),

  /** The cell that the experiments record from. */
  cell,
  /** Whether the discs of the Kanizsa figure face away. */
  turned: flag(false),
  /** The two stimuli whose correlations are compared. */
  compare: choice(["plaids", "lines"], "plaids"),
  /** The component on show, from 1. The highest number stands for the control's single component. */
  component: integer(1, componentCount + 1, 8),
};

export type CsmState = State<typeof fields>;
export type CsmHost = TeachingHost<CsmState>;

/** What the site's own page opens on, if its address asks for nothing: inference that can be watched. */
export const opening: Partial<CsmState> = {
  orientation: 30,
  noise: 2,
  start: "prior",
  playing: true,
  speed: "fast",
  together: true,
  details: false,
  compare: "lines",
};
