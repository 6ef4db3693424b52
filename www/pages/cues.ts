/**
 * Prose that drives figures, through nothing but their public interface. A cue changes the figure of its own section:
 * `data-set` has attributes to set, written as a query string, and `data-call` names a method to call.
 */
import { keepInView, reveal } from "./stage.ts";

export function connectCues(article: Element): void {
  for (const stage of article.querySelectorAll<HTMLElement>(".stage")) {
    const figure = stage.firstElementChild as HTMLElement;
    const section = stage.closest("section") as HTMLElement;
    figure.id = `${section.id}-figure`;
    keepInView(stage);
    for (const cue of section.querySelectorAll<HTMLElement>(".cue")) {
      cue.setAttribute("aria-controls", figure.id);
      cue.addEventListener("click", () => {
        reveal(stage.parentElement as Element, cue);
        applyCue(figure, cue.dataset);
      });
    }
  }
}

async function applyCue(figure: HTMLElement, { set, call }: DOMStringMap): Promise<void> {
  for (const [name, value] of new URLSearchParams(set)) figure.setAttribute(name, value);
  if (!call) return;
  await customElements.whenDefined(figure.localName);
  await Reflect.get(figure, "ready");
  Reflect.get(figure, call).call(figure);
}
