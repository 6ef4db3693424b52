/** What the embed script leaves for a figure whose code has yet to arrive. */

type Placeholder = {
  /** The attributes as the author wrote them, before any script changed them. */
  attributes: ReadonlyMap<string, string>;
  /** Whether the embed script added the element's `tabindex`, so that Tab stops at it before it has any controls. */
  holdsTabStop: boolean;
};

export const placeholders = new WeakMap<Element, Placeholder>();

export function holdPlace(element: Element): void {
  const attributes = new Map([...element.attributes].map(({ name, value }) => [name, value]));
  const holdsTabStop = !attributes.has("tabindex");
  if (holdsTabStop) element.setAttribute("tabindex", "0");
  placeholders.set(element, { attributes, holdsTabStop });
}
