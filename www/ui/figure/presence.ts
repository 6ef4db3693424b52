/** Whether an element is near the screen, and whether it is on it. */

/** Resolves when `element` first comes within about half a screen of being seen. */
export function approach(element: Element): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: "400px" },
    );
    observer.observe(element);
  });
}

/** Follows one element on and off the screen. Off the page counts as off the screen. */
export class Presence {
  #onScreen = false;
  #waiting: (() => void)[] = [];

  constructor(element: Element) {
    new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)?.isIntersecting ?? false;
      if (this.#onScreen) for (const resume of this.#waiting.splice(0)) resume();
    }).observe(element);
  }

  /** Resolves at once on screen, and otherwise when the element is back. */
  async seen(): Promise<void> {
    if (!this.#onScreen) await new Promise<void>((resume) => this.#waiting.push(resume));
  }
}
