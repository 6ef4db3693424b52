/** A page's figure takes its state from the page's address. */
import { downloadFailure, elements, isDemo } from "../demos/elements.ts";
import { quote } from "../ui/figure/fields.ts";
import type { Figure } from "../ui/figure/figure.ts";

type Address = { pathname: string; search: string };

/** The demo that an address names, by a parameter or else by its page. */
export function linkedDemo({ pathname, search }: Address = location): string {
  const page = Object.keys(elements).find((demo) => pathname.endsWith(`/${demo}.html`));
  return new URLSearchParams(search).get("demo") ?? page ?? "denoise";
}

/** Puts the figure for `demo` into `parent`, in the state that the address gives, or says why it cannot. */
export async function openLinkedFigure(
  demo: string,
  parent: HTMLElement,
  { standalone = false, address = location as Address } = {},
): Promise<Figure | undefined> {
  const refuse = (text: string) => {
    parent.append(Object.assign(document.createElement("p"), { role: "alert", textContent: text }));
    return undefined;
  };
  if (!isDemo(demo)) {
    return refuse(
      `There is no demo called ${quote(demo)}. Choose one of ${Object.keys(elements).join(", ")}.`,
    );
  }
  try {
    await elements[demo]();
  } catch {
    return refuse(downloadFailure);
  }
  const figure = document.createElement(`patchprior-${demo}`) as Figure;
  figure.standalone = standalone;
  // Mail and social sites add tags to any link. Only what looks meant for the figure is applied, or reported.
  const names = Object.keys(figure.state);
  const isMeant = ([parameter]: string[]) => names.some((name) => resembles(parameter, name));
  figure.set(Object.fromEntries([...new URLSearchParams(address.search)].filter(isMeant)));
  parent.append(figure);
  return figure;
}

/** Whether `text` is `name`, or looks like a mistake for it: another case, an ampersand escaped twice, or a typo or two. */
function resembles(text: string, name: string): boolean {
  const typos = name.length < 4 ? 0 : name.length < 8 ? 1 : 2;
  return isWithin(typos, text.toLowerCase().replace(/^amp;/, ""), name);
}

/** Whether at most `edits` edits turn one word into the other. An edit adds, drops or changes a letter, or swaps two. */
function isWithin(edits: number, first: string, second: string): boolean {
  if (first === second) return true;
  if (first[0] === second[0]) return isWithin(edits, first.slice(1), second.slice(1));
  if (edits === 0) return false;
  const swapped = first.slice(1, 2) + first.slice(0, 1) + first.slice(2);
  return [
    [first.slice(1), second],
    [first, second.slice(1)],
    [first.slice(1), second.slice(1)],
    [swapped, second],
  ].some(([one, other]) => isWithin(edits - 1, one, other));
}
