/** Shows a lesson's links one after another, each in presenting mode, without leaving its page. */
import { html, render } from "lit";
import { linkedDemo, openLinkedFigure } from "./link.ts";

/** The keys that a presenter's remote control sends. The arrows belong to the figures. */
const moves: Record<string, number> = { PageDown: 1, PageUp: -1 };

export function connectSlides(article: Element): void {
  const links = [...article.querySelectorAll<HTMLAnchorElement>("a.slide")];
  const start = article.querySelector("#start");
  if (!start) return;
  const dialog = article.appendChild(
    Object.assign(document.createElement("dialog"), { className: "slides" }),
  );
  const bar = dialog.appendChild(document.createElement("nav"));
  bar.ariaLabel = "Slides";
  let screen = dialog.appendChild(document.createElement("div"));
  let current = 0;

  /** A button that was pressed with a key keeps the focus, so that the same key goes on to the next slide. */
  const moveBy = (step: number) => (click: MouseEvent) =>
    show(current + step, { keepsFocus: click.detail === 0 });

  async function show(index: number, { keepsFocus = false } = {}): Promise<void> {
    if (!links[index]) return;
    current = index;
    const address = new URL(links[index].href);
    const title = `${index + 1} of ${links.length}: ${links[index].textContent}`;
    dialog.ariaLabel = title;
    render(
      html`<button type="button" ?disabled=${index === 0} @click=${moveBy(-1)}>Previous</button>
        <span>${title}</span>
        <button type="button" ?disabled=${!links[index + 1]} @click=${moveBy(1)}>Next</button>`,
      bar,
    );
    // Each slide has a container of its own, so that a figure that arrives after its slide was left is never shown.
    const previous = screen;
    screen = document.createElement("div");
    previous.replaceWith(screen);
    const figure = await openLinkedFigure(linkedDemo(address), screen, { standalone: true, address });
    figure?.addEventListener("patchprior-change", () => figure.presenting || dialog.close());
    await figure?.updateComplete;
    if (!keepsFocus || !bar.querySelector("button:focus:enabled"))
      figure?.frame.focus({ preventScroll: true });
  }

  start.addEventListener("click", () => {
    dialog.showModal();
    // A phone may refuse, and the slides then fill the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    show(current);
  });
  document.addEventListener("keydown", (event) => {
    if (!dialog.open || !moves[event.key]) return;
    event.preventDefault();
    show(current + moves[event.key]);
  });
  dialog.addEventListener("close", () => {
    screen.replaceChildren();
    if (document.fullscreenElement) document.exitFullscreen();
  });
}
