/** Reading what the browser has laid out, for a copy of it in a file. */

/** Gives the box of anything inside an element, in that element's own pixels. */
export type Ruler = (target: Element | Range) => DOMRect;

export function rulerOf(element: HTMLElement): Ruler {
  const origin = element.getBoundingClientRect();
  // A figure that has been fitted to a screen or a frame is drawn at another size than it was laid out at.
  const zoom = origin.width / element.offsetWidth || 1;
  return (target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return new DOMRect((x - origin.x) / zoom, (y - origin.y) / zoom, width / zoom, height / zoom);
  };
}

/** An opaque colour that suits the ink at `element`, since a file has no page behind it. */
export function paperOf(element: HTMLElement): string {
  // A custom property reads back unresolved, so the colour goes through a property that draws nothing here.
  element.style.columnRuleColor = "var(--paper)";
  const colour = getComputedStyle(element).columnRuleColor;
  element.style.removeProperty("column-rule-color");
  return colour;
}
