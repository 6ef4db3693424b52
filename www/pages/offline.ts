/** The script of the offline edition: one page, whose address names the demo. */
import { html, render } from "lit";
import notice from "../../dist/NOTICE.txt?raw";
import { site } from "../ui/figure/site.ts";
import { showDemo } from "./demo-page.ts";
import { linkedDemo } from "./link.ts";

site.oneFile = true;
showDemo(linkedDemo());

// The file travels alone, so its terms travel inside it.
const terms = document.querySelector("body > footer")?.appendChild(document.createElement("details"));
render(
  html`<summary>Licences</summary><pre .style=${"white-space: pre-wrap"}>${notice}</pre>`,
  terms as HTMLElement,
);
