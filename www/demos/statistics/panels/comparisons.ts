/** The two statistics that are pictures, with a plane for the photo and one for the prior. */
import { html, nothing } from "lit";
import type { Statistics } from "../../../engine/index.ts";
import { series } from "../../../ui/theme.ts";
import type { Measured } from "../../shared/panels/statistics.ts";
import { dots, line, type Place, plane, ring, shadedGrid } from "./plane.ts";
import { colours, levels } from "./words.ts";

export const dotsDrawn = 3000;

/** `patch` has the statistics of the patch in the window, which a ring marks on the photo's plane. */
export function neighbourPlanes(measured: readonly Measured[], patch?: Statistics) {
  const reach = 4 * Math.max(measured[0].statistics.contrast, 1 / 255);
  const place = ({ left, right }: Statistics["neighbours"], index: number): Place => [
    0.5 + left[index] / (2 * reach),
    0.5 + right[index] / (2 * reach),
  ];
  const planes = measured.map(({ name, colour, statistics: { neighbours } }, index) => {
    const count = Math.min(dotsDrawn, neighbours.left.length);
    const places = () => Array.from({ length: count }, (_, dot) => place(neighbours, dot));
    return plane({
      title: name,
      description: `${name}: the right pixel against the left, for ${count} patches`,
      across: `Left pixel (±${levels(reach)})`,
      up: "Right pixel",
      marks: [
        dots([neighbours, reach], series(colour), places),
        patch && index === 0 ? ring(place(patch.neighbours, 0), series(colours.patch)) : nothing,
      ],
    });
  });
  return html`<div class="planes">${planes}</div>`;
}

export function bowTiePlanes(measured: readonly Measured[], patch?: Statistics) {
  const planes = measured.map(({ name, colour, statistics: { tails, bowTie } }, index) => {
    const { columns, rows, shades, spreads } = bowTie;
    const along = (centres: Float32Array, value: number) =>
      0.5 + value / (centres.length * (centres[1] - centres[0]));
    const place = (edge: number, bar: number): Place => [along(columns, edge), along(rows, bar)];
    const outline = (sign: number) => {
      const places = Array.from(columns, (edge, column) => place(edge, sign * spreads[column]));
      const occupied = places.filter((_, column) => spreads[column] > 0);
      return line(occupied, "var(--ink)", 0.5);
    };
    const own =
      patch &&
      place(
        patch.tails.responses[0] / tails.deviation || 0,
        patch.bowTie.responses[0] / bowTie.deviation || 0,
      );
    return plane({
      title: name,
      description: `${name}: the distribution of the bar filter’s response, at each response of the edge filter`,
      across: "Edge filter",
      up: "Bar filter",
      marks: [
        shadedGrid(shades, rows.length, series(colour)),
        [-1, 1].map(outline),
        own && index === 0 ? ring(own, series(colours.patch)) : nothing,
      ],
    });
  });
  return html`<div class="planes">${planes}</div>`;
}
