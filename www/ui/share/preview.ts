/** A figure as its embed would look, measured and painted between two animation frames, so that the page never shows the change. */
import { LitElement } from "lit";
import type { Chart } from "../chart/chart.ts";
import { paintStill } from "../export/still.ts";
import { foldNotes } from "../figure/fit.ts";
import { heightInBlog, heightOnPhone } from "../figure/frame-fit.ts";
import type { Shareable } from "./shareable.ts";

/** The width of the still picture inside a snippet: that of a blog's column. */
export const stillWidth = 720;

/** The height and the controls that the figure has are known at once, and the picture a moment later. */
type Preview = { height: number; offered: ReadonlySet<string>; picture: Promise<HTMLCanvasElement> };

export async function preview(figure: Shareable, attributes: Record<string, string>): Promise<Preview> {
  const { boxHeight } = figure.kind;
  // A figure that fills a box takes several animation frames to rearrange itself, so only its theme is previewed.
  if (boxHeight) {
    const paint = async () => ({
      height: boxHeight,
      offered: new Set(figure.offeredControls),
      picture: paintStill(figure.frame, 1),
    });
    return figure.withAttributes({ theme: attributes.theme }, paint);
  }
  const { style } = figure;
  const { cssText } = style;
  // If the page grew shorter, even for an instant, it would lose its scroll position.
  style.cssText += `; margin-bottom: ${figure.offsetHeight}px; height: auto; max-width: none; flex: none; transform: none`;
  foldNotes(figure, false);
  const { paged } = figure;
  figure.paged = false;
  try {
    return await figure.withAttributes(attributes, async () => {
      await settle(figure);
      const height = await frameHeight(figure);
      style.width = `${stillWidth}px`;
      await settle(figure);
      return { height, offered: new Set(figure.offeredControls), picture: paintStill(figure.frame, 2) };
    });
  } finally {
    figure.paged = paged;
    await figure.updateComplete;
    style.cssText = cssText;
    await settle(figure);
  }
}

/** An iframe may be up to this many times as high as a blog's column needs, if a phone can then show the whole view. */
const mostExtraHeight = 1.4;

/** The height for an iframe. Where a phone would need far more than a blog, it shows one panel at a time instead. */
async function frameHeight(figure: Shareable): Promise<number> {
  const inBlog = heightInBlog(figure);
  let onPhone = heightOnPhone(figure);
  if (onPhone > mostExtraHeight * inBlog) {
    figure.paged = true;
    await settle(figure);
    onPhone = heightOnPhone(figure);
    figure.paged = false;
  }
  return Math.max(inBlog, onPhone);
}

/** Waits until the figure and its parts have redrawn, which takes no animation frame. */
async function settle(figure: Shareable): Promise<void> {
  await figure.updateComplete;
  const parts = [...figure.frame.querySelectorAll("*")].filter((part) => part instanceof LitElement);
  await Promise.all(parts.map((part) => part.updateComplete));
  await Promise.all(
    [...figure.frame.querySelectorAll<Chart>("patchprior-chart")].map((chart) => chart.draw()),
  );
}
