/** The page inside an embedded iframe: one figure, which tells the host page how tall it is. */
import { linkedDemo, openLinkedFigure } from "./link.ts";

const main = document.querySelector("main") as HTMLElement;
openLinkedFigure(linkedDemo(), main);

new ResizeObserver(() => {
  const height = Math.ceil(main.getBoundingClientRect().height);
  // The height is no secret, and a frame cannot know the origin of its host.
  if (height > 0) parent.postMessage({ type: "patchprior-height", height }, "*");
}).observe(main);
