/** Fitting a figure into a box that it should not leave: a projector's screen, an iframe, or a chapter of an article. */

export type Size = { width: number; height: number };

/** The scale that shrinks a figure's smallest text from 12 pixels to 11, the least that is legible. */
export const smallestScale = 0.92;

/** The ratio between one width that is tried and the next. */
const widthStep = 1.07;

/** Heights are measured in whole pixels, so a scale may fall short by this much. */
const rounding = 1e-4;

type Limits = {
  /** The narrowest width to lay the content out at. A single square picture grows shorter as it narrows. */
  narrowest: number;
  largestScale?: number;
};

/**
 * Lays the content out at the width that lets it be drawn largest, and scales it into the top middle of the box.
 * Many widths are tried, since text grows shorter as the layout widens, and pictures grow taller. Returns false, and
 * leaves the content as it is, if it would fit only with text too small to read.
 */
export function fit(content: HTMLElement, box: Size, { narrowest, largestScale = 1 }: Limits): boolean {
  const widths = [box.width, box.width / smallestScale];
  for (let width = narrowest; width < box.width / smallestScale; width *= widthStep) widths.push(width);
  // Of two widths that give the same scale, the one nearer to the box's wins.
  widths.sort((first, second) => Math.abs(first - box.width) - Math.abs(second - box.width));

  let best = { width: box.width, scale: 0 };
  for (const width of widths) {
    const limit = Math.min(largestScale, box.width / width);
    if (limit <= best.scale) continue;
    const scale = Math.min(limit, box.height / heightAt(content, width));
    if (scale > best.scale) best = { width, scale };
  }
  clearFit(content);
  if (best.scale < smallestScale - rounding) return false;
  if (best.width === box.width && best.scale === 1) return true;
  content.style.width = `${best.width}px`;
  content.style.transformOrigin = "top left";
  content.style.transform = `translateX(${(box.width - best.width * best.scale) / 2}px) scale(${best.scale})`;
  return true;
}

export function clearFit(content: HTMLElement): void {
  for (const property of ["width", "transform", "transform-origin"]) content.style.removeProperty(property);
}

/** Sets the content's width, and returns the height that follows from it. */
export function heightAt(content: HTMLElement, width: number): number {
  content.style.width = `${width}px`;
  return content.offsetHeight;
}

/** Hides the explanation and the captions of every figure at or under `element`, or brings them back. */
export function foldNotes(element: HTMLElement, folded: boolean): void {
  element.style.setProperty("--show-notes", folded ? "none" : null);
}

/** Calls `refit` in the frame after any observed element changes size, where it may resize them in turn. */
export function onResize(refit: () => void): ResizeObserver {
  let frame = 0;
  return new ResizeObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(refit);
  });
}
