/** The header and footer of every page of the site. */
import { html, nothing, render } from "lit";
import { demoAddress, site, siteAddress } from "../ui/figure/site.ts";
import { demos } from "./demos.ts";
import icon from "./icon.svg";

/** `current` is a demo's name, or "tour". */
export function renderShell(current?: string): void {
  const links = Object.entries(demos).map(([name, { label }]) => ({
    name,
    label,
    address: demoAddress(name),
  }));
  if (!site.oneFile) links.push({ name: "tour", label: "Tour", address: siteAddress("tour.html") });
  render(
    html`<a class="brand" href=${demoAddress("denoise")}>
        <img src=${icon} alt="" width="24" height="24" /><span>patchprior</span>
      </a>
      <nav aria-label="Site">
        ${links.map(
          ({ name, label, address }) =>
            html`<a href=${address} aria-current=${name === current ? "page" : nothing}>${label}</a>`,
        )}
      </nav>`,
    document.querySelector("body > header") as HTMLElement,
  );
  render(site.oneFile ? oneFileFooter : siteFooter, document.querySelector("body > footer") as HTMLElement);
}

const siteFooter = html`<span>Everything runs on your device.</span>
  <a href="exercises.html">Exercises</a>
  <a href="patchprior-offline.html" download>Download as one offline file</a>
  <a href="credits.html">Credits and licences</a>`;

const oneFileFooter = html`<span>This offline edition has everything but the 16×16 priors.</span>`;
