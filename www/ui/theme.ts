/** The shared look, as constructed style sheets, which a content security policy allows without `unsafe-inline`. */
import { unsafeCSS } from "lit";
import base from "./base.css?inline";
import controls from "./controls.css?inline";

/** For any component inside a figure: type, layout classes and controls. The tokens are inherited. */
export const theme = [unsafeCSS(base), unsafeCSS(controls)];

/** The CSS colour of the `index`th series in a chart. There are eight. */
export function series(index: number): string {
  return `var(--series-${(index % 8) + 1})`;
}
