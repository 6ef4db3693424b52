/** Connects an article's cues, slides and strips to their figures, on the site or in the offline edition. */
import { connectCues } from "./cues.ts";
import { connectSlides } from "./slides.ts";

export function connectArticle(article: HTMLElement): void {
  // An address may name a chapter that is now in another article. A link with that chapter's id says where it is.
  const moved = article.querySelector<HTMLAnchorElement>(
    `a.moved[id="${CSS.escape(location.hash.slice(1))}"]`,
  );
  if (moved) location.replace(moved.href);
  connectCues(article);
  connectSlides(article);
  for (const strip of article.querySelectorAll<HTMLElement>(".strip")) {
    const figure = strip.parentElement?.querySelector(".stage > *") as HTMLElement;
    figure.addEventListener("patchprior-ready", async () =>
      (await import("./strip.ts")).follow(strip, figure),
    );
  }
}
