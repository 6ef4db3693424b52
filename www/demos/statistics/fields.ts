/** The state of <patchprior-statistics>. */
import { choice, flag, integer, list, number, type State, views } from "../../ui/figure/fields.ts";
import { type TeachingHost, teachingFields } from "../shared/host.ts";
import { priorNames } from "./priors.ts";

export const mostSteps = 60;
export const mostEllipses = 8;
export const terms = ["prior", "likelihood", "posterior", "estimate"] as const;

export type Term = (typeof terms)[number];

export const fields = {
  view: views({
    patches: "Patches",
    neighbours: "Neighbours",
    tails: "Tails",
    bowtie: "Bow tie",
    edges: "Edges",
    spectrum: "Spectrum",
    ellipses: "Ellipses",
    bayes: "Bayes’ rule",
  }),
  ...teachingFields,
  /** By default the window lies on a vertical edge. */
  x: number(0, 1, 0.59),
  y: number(0, 1, 0.43),
  /** The prior whose samples are measured beside the photo. */
  prior: choice(["none", ...priorNames], "white"),
  /** How far apart the two pixels of a pair lie. */
  apart: integer(1, 30, 1),
  /** How many Gaussians are fitted to the pairs. */
  count: integer(0, mostEllipses, 5),
  /** How many steps of EM have been taken. */
  steps: integer(0, mostSteps, 0),
  playing: flag(true),
  /** The noisy pair, in grey levels. */
  left: integer(0, 255, 60),
  right: integer(0, 255, 200),
  sigma: integer(1, 75, 20),
  /** The parts of Bayes' rule that are drawn. */
  terms: list(choice(terms, "prior"), terms),
};

export type StatisticsHost = TeachingHost<State<typeof fields>>;
