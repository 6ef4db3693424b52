/** Turns pointers on the stage into pans, pinches and holds. */
import type { Point } from "../../../ui/steering.ts";

/** A press counts as a hold once it has lasted this many milliseconds within this many pixels. */
const holdTime = 280;
const holdSlack = 6;

type Actions = {
  /** `anchor` is in the window's coordinates. */
  move(by: Point, factor: number, anchor: Point): void;
  hold(held: boolean): void;
  end(): void;
};

export function followGestures(stage: HTMLElement, actions: Actions): void {
  const pointers = new Map<number, Point>();
  let travelled = 0;
  let timer: number | undefined;

  /** The point midway between the pointers, and their distance. */
  const pinch = () => {
    const [one, other = one] = [...pointers.values()] as [Point, Point?];
    return {
      x: (one.x + other.x) / 2,
      y: (one.y + other.y) / 2,
      span: Math.hypot(one.x - other.x, one.y - other.y),
    };
  };

  stage.addEventListener("pointerdown", (event) => {
    // The middle button pans too, for when the first one paints.
    if (event.button > 1) return;
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    travelled = 0;
    clearTimeout(timer);
    if (pointers.size === 1) timer = window.setTimeout(() => actions.hold(true), holdTime);
  });

  stage.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const from = pinch();
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const to = pinch();
    const by = { x: to.x - from.x, y: to.y - from.y };
    travelled += Math.hypot(by.x, by.y);
    if (travelled > holdSlack) clearTimeout(timer);
    actions.move(by, from.span > 0 && to.span > 0 ? to.span / from.span : 1, to);
  });

  const release = (event: PointerEvent) => {
    if (!pointers.delete(event.pointerId)) return;
    clearTimeout(timer);
    actions.hold(false);
    actions.end();
  };
  stage.addEventListener("pointerup", release);
  stage.addEventListener("pointercancel", release);
  // On a touch screen a long press would otherwise open a menu.
  stage.addEventListener("contextmenu", (event) => pointers.size > 0 && event.preventDefault());
}
