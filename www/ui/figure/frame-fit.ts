/** How a figure fits an iframe that its host cannot resize, and how high to make such an iframe. */
import { fit, foldNotes, heightAt, type Size, smallestScale } from "./fit.ts";

/** The width in pixels of a blog's column of text, on the narrowest phone and at a desk. */
const columns = { phone: 320, blog: 700 };

/** The room for the button "Show everything". */
const buttonHeight = 28;

/** The height that the figure needs in a blog's column. */
export const heightInBlog = (figure: HTMLElement): number => heightAt(figure, columns.blog);

/** The height that it needs in a phone's column, with its notes folded. */
export function heightOnPhone(figure: HTMLElement): number {
  foldNotes(figure, true);
  const height = Math.min(
    heightAt(figure, columns.phone),
    smallestScale * heightAt(figure, columns.phone / smallestScale),
  );
  foldNotes(figure, false);
  return Math.ceil(height + buttonHeight);
}

/** Fits the whole figure in if it can, and otherwise folds its notes away. Even so, it may be too tall. */
export function fitFrame(figure: HTMLElement, box: Size): "whole" | "folded" | "too tall" {
  const limits = { narrowest: Math.min(box.width, columns.phone) };
  if (fit(figure, box, limits)) return "whole";
  foldNotes(figure, true);
  return fit(figure, { ...box, height: box.height - buttonHeight }, limits) ? "folded" : "too tall";
}
