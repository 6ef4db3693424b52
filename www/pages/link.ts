/** A page's figure takes its state from the page's address. */
import { elements } from "../demos/elements.ts";
import { quote } from "../ui/figure/fields.ts";
import type { Figure } from "../ui/figure/figure.ts";

/** The tags that mail and social sites add to any link. They are nobody's mistake. */
const tracking = /^(utm_\w+|fbclid|gclid)$/;

/** The demo that the address names, on a page that can show any. */
export function linkedDemo(): string {
  return new URLSearchParams(location.search).get("demo") ?? "denoise";
}

/** Puts the figure for `demo` into `parent`, in the state that the address gives, or says why it cannot. */
export async function openLinkedFigure(
  demo: string,
  parent: HTMLElement,
  { standalone = false } = {},
): Promise<Figure | undefined> {
  const refuse = (text: string) => {
    parent.append(Object.assign(document.createElement("p"), { role: "alert", textContent: text }));
    return undefined;
  };
  if (!Object.hasOwn(elements, demo)) {
    return refuse(
      `There is no demo called ${quote(demo)}. Choose one of ${Object.keys(elements).join(", ")}.`,
    );
  }
  try {
    await elements[demo]?.();
  } catch {
    return refuse("This figure could not be downloaded. Check your connection and reload the page.");
  }
  const figure = document.createElement(`patchprior-${demo}`) as Figure;
  figure.standalone = standalone;
  const parameters = [...new URLSearchParams(location.search)];
  figure.set(Object.fromEntries(parameters.filter(([name]) => name !== "demo" && !tracking.test(name))));
  parent.append(figure);
  return figure;
}
