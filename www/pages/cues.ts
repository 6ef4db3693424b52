/**
 * Prose that drives figures, through nothing but their public interface. A button names its figure in `aria-controls`,
 * attributes to set in `data-set` (written as a query string), and a method to call in `data-call`.
 */
for (const cue of document.querySelectorAll<HTMLElement>(".cue")) {
  const figure = document.getElementById(cue.getAttribute("aria-controls") ?? "") as HTMLElement;
  const { set, call } = cue.dataset;
  cue.addEventListener("click", async () => {
    for (const [name, value] of new URLSearchParams(set)) figure.setAttribute(name, value);
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    figure.scrollIntoView({ block: "nearest", behavior: calm ? "instant" : "smooth" });
    if (!call) return;
    await customElements.whenDefined(figure.localName);
    await Reflect.get(figure, "ready");
    Reflect.get(figure, call).call(figure);
  });
}
