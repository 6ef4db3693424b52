/** The embed script, `patchprior.js`. It fetches an element's code only when one comes near the screen. */

import { holdPlace, placeholders } from "../ui/figure/placeholder.ts";
import { approach } from "../ui/figure/presence.ts";
import { site } from "../ui/figure/site.ts";
import { downloadFailure, elements } from "./elements.ts";

site.root = import.meta.url;

const selector = Object.keys(elements)
  .map((demo) => `patchprior-${demo}:not(:defined)`)
  .join();

// Room is kept for a figure that has no still picture, so that the page does not jump when it arrives.
const placeholder = new CSSStyleSheet();
placeholder.replaceSync(`:where(${selector}) { display: block; min-height: 320px }`);

function loadOnApproach(element: Element): void {
  const root = element.getRootNode() as Document | ShadowRoot;
  if (!root.adoptedStyleSheets.includes(placeholder)) root.adoptedStyleSheets.push(placeholder);
  holdPlace(element);
  approach(element)
    .then(elements[element.localName.replace("patchprior-", "")])
    .catch(() => element.append(downloadFailure));
}

const watched = new WeakSet<Node>();

/** Loads the figures that are in `root`, or are put there later. */
function watch(root: Document | ShadowRoot): void {
  if (watched.has(root) || (root instanceof ShadowRoot && root.host.localName.startsWith("patchprior-")))
    return;
  watched.add(root);
  const search = (parent: ParentNode) => {
    for (const element of [parent, ...parent.querySelectorAll("*")]) {
      if (!(element instanceof Element)) continue;
      if (element.shadowRoot) watch(element.shadowRoot);
      else if (element.matches(selector) && !placeholders.has(element)) loadOnApproach(element);
    }
  };
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes]))
      if (node instanceof Element && root.contains(node)) search(node);
  }).observe(root, { childList: true, subtree: true });
  search(root);
}

watch(document);

// No observer is told when an element that is already on the page gains a shadow root.
const { attachShadow } = Element.prototype;
Element.prototype.attachShadow = function (options) {
  const root = attachShadow.call(this, options);
  watch(root);
  return root;
};
