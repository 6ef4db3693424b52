/** Numbers as the panels write them, and words in the colours of their marks. */
import { html } from "lit";
import { series } from "../../../ui/theme.ts";
import { fixed } from "../../shared/numbers.ts";
import type { Measured } from "../../shared/panels/statistics.ts";
import { type TestName, tests, verdict } from "../findings.ts";

/** Which of the theme's series each thing is drawn in. */
export const colours = { photo: 0, prior: 1, patch: 2 };

export const levels = (value: number) => fixed(255 * value);

/** A little ink is mixed in, since text needs more contrast than a mark. */
export function inColour(colour: number, words: unknown) {
  return html`<strong .style=${`color: color-mix(in srgb, ${series(colour)} 75%, var(--ink))`}>${words}</strong>`;
}

/** A test's number for the photo and, if there is one, for the prior, with how close the two are. */
export function reading(test: TestName, measured: readonly Measured[]) {
  const { label, read, write } = tests[test];
  const entries = measured.map(({ name, colour, statistics }, index) => [
    index > 0 ? ", " : "",
    inColour(colour, `${name} ${write(read(statistics))}`),
  ]);
  const [photo, prior] = measured;
  return html`<p class="reading numeric" role="status">
    ${label}: ${entries}. ${prior && verdict(test, photo.statistics, prior.statistics)}
  </p>`;
}
