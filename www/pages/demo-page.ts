/** A page around one demo. It keeps the address in step with the figure, so that the address is always a link to it. */
import { html, render } from "lit";
import { isDemo } from "../demos/elements.ts";
import { demoAddress } from "../ui/figure/site.ts";
import demos from "./demos.json";
import { openLinkedFigure } from "./link.ts";
import { renderShell } from "./shell.ts";

/** Safari throws once a page has rewritten its address about a hundred times in ten seconds, as a slider would. */
const settlingTime = 250;

export async function showDemo(demo: string): Promise<void> {
  const main = document.querySelector("main") as HTMLElement;
  renderShell(demo);
  const { title, lead } = isDemo(demo)
    ? demos[demo as keyof typeof demos]
    : { title: "Demo not found", lead: "" };
  render(html`<hgroup><h1>${title}</h1><p>${lead}</p></hgroup>`, main);

  const figure = await openLinkedFigure(demo, main, { standalone: true });
  let timer: number | undefined;
  figure?.addEventListener("patchprior-change", () => {
    clearTimeout(timer);
    const rewrite = () => history.replaceState(null, "", demoAddress(demo, figure.parameters));
    timer = window.setTimeout(rewrite, settlingTime);
  });
}
