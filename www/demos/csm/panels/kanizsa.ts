/** Kanizsa's triangle, for the reader to see an illusory contour. Turning its discs takes the contour away. */
import { html, svg } from "lit";
import { picture } from "../../../ui/panels.ts";

/** In a frame with the figure's middle at the origin, a disc at the top with a mouth of 60 degrees facing down. */
const disc = "M0 0l7 12.12A14 14 0 1 0 -7 12.12z";
const corner = "M-11.5 18L0 38L11.5 18";

/** Without `onTurn`, the discs cannot be turned. */
export function kanizsaPanel(turned: boolean, onTurn?: (turned: boolean) => void) {
  const third = (angle: number) => svg`<g transform="rotate(${angle})">
    <path class="corner" d=${corner} />
    <path d=${disc} transform="translate(0 -36) rotate(${turned ? 130 : 0})" />
  </g>`;
  const label = `Three discs, each with a wedge cut out. The wedges face ${turned ? "away" : "one another, and suggest a triangle"}.`;
  const drawing = html`<svg class="kanizsa" viewBox="-54 -58 108 108" role="img" aria-label=${label}>
    <rect x="-54" y="-58" width="108" height="108" />${[0, 120, 240].map(third)}
  </svg>`;
  const turning = html`<button type="button" class="bare turning" aria-label="Turn the discs" aria-pressed=${turned}
    @click=${() => onTurn?.(!turned)}>${drawing}</button>`;
  const sight = turned
    ? "The same ink, and no triangle."
    : "The white triangle’s edges are not on the screen.";
  return picture({
    title: "See one yourself",
    body: onTurn ? turning : drawing,
    key: html`<p class="caption">${sight} ${onTurn && "Press to turn the discs."}</p>`,
    caption: "After Kanizsa. The models are shown only the lines.",
    widest: 420,
  });
}
