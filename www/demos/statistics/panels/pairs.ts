/** Pairs of pixels as points on a plane, with the ellipses that EM fits, or with Bayes' rule for one noisy pair. */
import { html, nothing } from "lit";
import type { Ellipse, PairFit, PairPosterior } from "../../../engine/index.ts";
import { chart } from "../../../ui/panels.ts";
import { series } from "../../../ui/theme.ts";
import { roundedRange } from "../../shared/numbers.ts";
import { mostSteps, type Term } from "../fields.ts";
import { dots, greyAxes, line, oval, type Place, plane, ring } from "./plane.ts";
import { inColour, levels } from "./words.ts";

const axes = { across: "Left pixel", up: "Right pixel" };
const termColours: Record<Term, number> = { prior: 0, likelihood: 1, posterior: 2, estimate: 5 };

function placesOf(pairs: Float32Array): Place[] {
  return Array.from({ length: pairs.length / 2 }, (_, index) => [pairs[2 * index], pairs[2 * index + 1]]);
}

/** A pair of pixels as two grey squares, with their grey levels. */
export function swatch(pair: Place) {
  const [left, right] = pair.map((pixel) => `hsl(0 0% ${100 * pixel}%)`);
  return html`<span class="numeric swatch"><svg viewBox="0 0 2 1" aria-hidden="true">
    <path d="M0 0h2v1H0z" fill=${left} /><path d="M1 0h1v1H1z" fill=${right} />
  </svg>${pair.map(levels).join(" and ")}</span>`;
}

/** Each dot has the colour of the ellipse that is most responsible for it. */
export function ellipsesPanel(pairs: Float32Array, fit: PairFit | null, chosen: Place) {
  const ellipses = fit?.ellipses ?? [];
  const group = (owner: number) =>
    dots([pairs, fit], series(owner), () =>
      placesOf(pairs).filter((_, dot) => (fit?.owners[dot] ?? 0) === owner),
    );
  return plane({
    title: "Pairs of pixels",
    subtitle: ellipses.length > 1 ? `after step ${(fit?.bits.length ?? 1) - 1}` : undefined,
    description: `${pairs.length / 2} pairs of pixels, and ellipses to fit them: ${ellipses.length}`,
    ...axes,
    marks: [
      greyAxes,
      Array.from({ length: Math.max(1, ellipses.length) }, (_, owner) => group(owner)),
      ellipses.map((ellipse, index) => oval(ellipse, series(index), 0.1)),
      ring(chosen, "var(--ink)"),
    ],
  });
}

export function fitPanel(bits: readonly number[], gaussianBits: number) {
  const domain = roundedRange([...bits, gaussianBits], 0.5);
  return chart({
    title: "The fit",
    x: { label: "Steps", domain: [0, mostSteps] },
    y: { label: "Log likelihood", unit: "bits per pixel", domain },
    series: [{ name: "Mixture", mark: "line-and-points", x: [...bits.keys()], y: bits, colour: 5 }],
    rules: [{ axis: "y", value: gaussianBits, label: "One ellipse" }],
    height: 190,
  });
}

export type Inference = {
  pairs: Float32Array;
  prior: readonly Ellipse[];
  noisy: Place;
  sigma: number;
  posterior: PairPosterior;
};

export function bayesPanel(inference: Inference, shown: readonly Term[], onMove: (place: Place) => void) {
  const { pairs, prior, noisy, sigma, posterior } = inference;
  const colour = (term: Term) => series(termColours[term]);
  const when = (term: Term, marks: unknown) => (shown.includes(term) ? marks : nothing);
  const deviation = sigma / 255;
  const likelihood: Ellipse = { weight: 1, centre: [...noisy], deviations: [deviation, deviation], angle: 0 };
  const priorOval = (ellipse: Ellipse) => oval(ellipse, colour("prior"), 0.04 + 0.25 * ellipse.weight ** 2);
  const posteriorOval = (ellipse: Ellipse) =>
    oval(ellipse, colour("posterior"), 0.6, Math.sqrt(ellipse.weight));
  return plane({
    title: "Drag the noisy pair",
    description: "The prior, the likelihood and the posterior as ellipses, and the estimate as a dot",
    ...axes,
    handle: { label: "The noisy pair", text: noisy.map(levels).join(" and "), place: noisy, onMove },
    marks: [
      greyAxes,
      dots([pairs], "var(--edge)", () => placesOf(pairs)),
      when("prior", prior.map(priorOval)),
      when("likelihood", oval(likelihood, colour("likelihood"), 0.14)),
      when("posterior", posterior.ellipses.map(posteriorOval)),
      when("estimate", line([noisy, posterior.estimate], colour("estimate"), 0.5)),
      ring(noisy, colour("likelihood"), "var(--paper)"),
      when("estimate", ring(posterior.estimate, colour("estimate"), colour("estimate"))),
    ],
  });
}

/** The legend of the plane, with a tick box that shows or hides each term. */
export function termsPanel(
  { noisy, posterior }: Inference,
  shown: readonly Term[],
  onToggle: (term: Term) => void,
) {
  const entry = (term: Term, name: string, meaning: unknown) => html`<label>
    <input type="checkbox" .checked=${shown.includes(term)} @change=${() => onToggle(term)} />
    <span>${inColour(termColours[term], name)} ${shown.includes(term) ? meaning : nothing}</span>
  </label>`;
  return html`<div class="terms">
    <p>You see ${swatch(noisy)}</p>
    ${entry("prior", "Prior", "Where clean pairs tend to be.")}
    ${entry("likelihood", "× Likelihood", "Where a pair could have been, before the noise moved it here.")}
    ${entry("posterior", "= Posterior", "Where both agree.")}
    ${entry("estimate", "Estimate", html`Its average. <br />${swatch(posterior.estimate)}`)}
  </div>`;
}
