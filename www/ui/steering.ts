/** The one handler of drags and arrow keys, for everything in a figure that is moved or drawn on. */
import { noChange } from "lit";
import { Directive, directive, type ElementPart } from "lit/directive.js";

/** `x` grows to the right, and `y` downwards. */
export type Point = { x: number; y: number };

/** `place` is in fractions of the element's width and height, and leaves 0 to 1 when the pointer leaves the element. */
type PointerAction = (place: Point, event: PointerEvent) => void;

export type Steering = {
  /** Without this, a press is reported to `onDrag`. */
  onPress?: PointerAction;
  onDrag?: PointerAction;
  onRelease?: PointerAction;
  /** The drag ended with no release, because a second finger came down or the browser took the first. */
  onCancel?: () => void;
  /** `direction` has length 1. */
  onArrow?: (direction: Point, withShift: boolean) => void;
};

const arrows: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A finger that has moved this many pixels sideways is dragging, and is not about to scroll the page. */
const sidewaysSlack = 8;

export function placeOf(event: MouseEvent): Point {
  const box = (event.currentTarget as Element).getBoundingClientRect();
  return { x: (event.clientX - box.x) / box.width, y: (event.clientY - box.y) / box.height };
}

class Steered extends Directive {
  #steering?: Steering;
  /** The pointer that is down. Its press is not reported while it may yet turn out to be a scroll. */
  #drag?: { pointerId: number; press: PointerEvent; start: Point; isReported: boolean };

  render(_steering: Steering) {
    return noChange;
  }

  override update(part: ElementPart, [steering]: [Steering]) {
    const element = part.element as HTMLElement;
    if (!this.#steering) {
      element.addEventListener("pointerdown", this.#onDown);
      element.addEventListener("pointermove", this.#onMove);
      element.addEventListener("pointerup", this.#onUp);
      element.addEventListener("pointercancel", this.#onCancel);
      element.addEventListener("keydown", this.#onKey);
    }
    this.#steering = steering;
    return noChange;
  }

  readonly #onDown = (event: PointerEvent) => {
    const isPalm = event.pointerType === "touch" && this.#drag?.press.pointerType === "pen";
    if (isPalm) return;
    this.#cancel();
    if (!event.isPrimary || event.button !== 0 || !this.#steering?.onDrag) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.#drag = { pointerId: event.pointerId, press: event, start: placeOf(event), isReported: false };
    if (!mayScroll(event)) this.#reportPress();
  };

  readonly #onMove = (event: PointerEvent) => {
    const drag = this.#drag;
    if (drag?.pointerId !== event.pointerId) return;
    const across = Math.abs(event.clientX - drag.press.clientX);
    const down = Math.abs(event.clientY - drag.press.clientY);
    if (across > Math.max(down, sidewaysSlack)) this.#reportPress();
    if (drag.isReported) this.#steering?.onDrag?.(placeOf(event), event);
  };

  readonly #onUp = (event: PointerEvent) => {
    if (this.#drag?.pointerId !== event.pointerId) return;
    this.#reportPress();
    this.#drag = undefined;
    this.#steering?.onRelease?.(placeOf(event), event);
  };

  readonly #onCancel = (event: PointerEvent) => {
    if (this.#drag?.pointerId === event.pointerId) this.#cancel();
  };

  #cancel(): void {
    if (this.#drag?.isReported) this.#steering?.onCancel?.();
    this.#drag = undefined;
  }

  #reportPress(): void {
    const drag = this.#drag;
    if (!drag || drag.isReported) return;
    drag.isReported = true;
    (this.#steering?.onPress ?? this.#steering?.onDrag)?.(drag.start, drag.press);
  }

  readonly #onKey = (event: KeyboardEvent) => {
    const direction = arrows[event.key];
    if (!direction || !this.#steering?.onArrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#steering.onArrow(direction, event.shiftKey);
  };
}

/** Put it inside an element's tag: `<div ${steered({ onDrag, onArrow })}>`. */
export const steered = directive(Steered);

/** Whether this is a finger on something whose `touch-action` lets it scroll the page. */
function mayScroll({ pointerType, target, currentTarget }: PointerEvent): boolean {
  const allowsScrolling = (element: unknown) => getComputedStyle(element as Element).touchAction !== "none";
  return pointerType !== "mouse" && allowsScrolling(target) && allowsScrolling(currentTarget);
}
