/** The page inside an embedded iframe: one figure, which tells the host page how tall it is, and may fit itself in. */
import type { Figure } from "../ui/figure/figure.ts";
import { clearFit, foldNotes, onResize } from "../ui/figure/fit.ts";
import { fitFrame } from "../ui/figure/frame-fit.ts";
import { linkedDemo, openLinkedFigure } from "./link.ts";

const root = document.documentElement;
const main = document.querySelector("main") as HTMLElement;
const unfold = document.querySelector("#unfold") as HTMLElement;

/** Whether the figure should fit itself into the frame. "Show everything" turns this off. */
let fits = ["", "true"].includes(new URLSearchParams(location.search).get("fit") ?? "false");
let figure: Figure | undefined;
let reportedHeight = 0;
/** The view and the size of the window for which the figure was last found too tall to show whole. */
let tooTallFor: string | undefined;

/** Tells the host page what height the figure needs, and fits the figure into the height that the frame has. */
function arrange(): void {
  root.classList.remove("fitted");
  unfold.hidden = true;
  if (!figure) {
    reportHeight();
    return;
  }
  clearFit(figure);
  foldNotes(figure, false);
  const fills = figure.presenting || (fits && figure.kind.boxHeight !== undefined);
  root.classList.toggle("filled", fills);
  if (!figure.paged && !figure.presenting) reportHeight();

  const situation = `${figure.state.view} ${figure.state.panel} ${innerWidth}x${innerHeight}`;
  if (fits && !fills) {
    const outcome = fitFrame(figure, { width: innerWidth, height: innerHeight });
    if (outcome === "too tall" && !figure.paged) tooTallFor = situation;
    root.classList.toggle("fitted", figure.style.transform !== "");
    unfold.hidden = outcome === "whole" && !figure.paged;
  }
  figure.paged = fits && !fills && tooTallFor === situation;
}

function reportHeight(): void {
  const height = Math.ceil(main.getBoundingClientRect().height);
  // The height is no secret, and a frame cannot know the origin of its host.
  if (height > 0 && height !== reportedHeight) parent.postMessage({ type: "patchprior-height", height }, "*");
  reportedHeight = height;
}

unfold.addEventListener("click", () => {
  fits = false;
  arrange();
  figure?.frame.focus({ preventScroll: true });
});

const resizing = onResize(arrange);
resizing.observe(main);
addEventListener("resize", arrange);

openLinkedFigure(linkedDemo(), main).then(async (opened) => {
  await opened?.updateComplete;
  figure = opened;
  if (figure) resizing.observe(figure.frame);
});
