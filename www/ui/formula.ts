/** Formulas, written in TeX and shown as MathML. */
import { css, html, type TemplateResult } from "lit";

/** A tag for TeX with no placeholders. The build turns the text of each use into MathML. */
export const tex: (source: TemplateStringsArray) => TemplateResult = html;

/** Formulas wrap at their operators. One in an element of class "formula" stands on a line of its own. */
export const formulaStyles = css`
  math { display: inline-flex; flex-wrap: wrap; align-items: baseline; row-gap: 0.4em; font-size: 1.08em; }
  .formula { margin: 12px 0; font-size: 1.1em; }
  .formula math { math-style: normal; }
`;
