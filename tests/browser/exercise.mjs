// One check of a demo that runs inside the page, so that every browser and edition can be given the same.

/** For each demo, a link to a view that computes live. */
export const liveViews = {
  denoise: "sample=coffee",
  restore: "damage=text",
  statistics: "view=bowtie&prior=scale-mixture",
  mixture: "view=components",
  compare: "view=denoise&models=gmm",
  csm: "steps=24",
};

/** Resolves with "works" once the figure in `document` has computed a picture, or with what went wrong. */
export async function exercise([demo, document = globalThis.document]) {
  const all = (root) =>
    [...root.querySelectorAll("*")].flatMap((node) => [
      node,
      ...(node.shadowRoot ? all(node.shadowRoot) : []),
    ]);
  const hasPicture = (canvas) => {
    const data =
      canvas.width * canvas.height > 0 &&
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return data && new Set(data).size > 20;
  };
  // These figures show a picture before they have computed one, so their text must say that they have finished.
  const finished = {
    denoise: (text) => /Done/.test(text),
    restore: (text) => /Off by/.test(text),
    statistics: (text) => /GSM ×[2-9]/.test(text),
    compare: (text) => text.match(/\d\.\d\d dB/g)?.length >= 2,
  };
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 50));
    const nodes = all(document);
    const alert = nodes.find((node) => node.getAttribute("role") === "alert" && node.textContent.trim());
    if (alert) return alert.textContent.trim();
    const figure = document.querySelector(`patchprior-${demo}`);
    if (!figure?.shadowRoot || finished[demo]?.(figure.shadowRoot.textContent) === false) continue;
    if (nodes.filter((node) => node.localName === "canvas").some(hasPicture)) return "works";
  }
}
