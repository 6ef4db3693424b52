/** Scrolling what has just changed into sight. Only the figure's own panels move, never the page around it. */
import type { Entry } from "./entry.ts";
import { noticesOf } from "./notices.ts";
import type { Queue } from "./queue.ts";

export class AutoScroll {
  readonly #queue: Queue;
  readonly #seenNotices = new Set<string>();
  #selected?: Entry;
  #wasSaving = false;

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** Call it after each rendering of `root`. */
  reveal(root: ParentNode, hasClosedMore: boolean): void {
    const { selected } = this.#queue;
    const newNotices = noticesOf(this.#queue).filter((notice) => !this.#seenNotices.has(notice));
    const isSaving = Boolean(selected?.wanted);
    // On a phone, Format and Save are always in sight, but the notices and the status that they cause may have scrolled away.
    if (newNotices.length > 0 || (isSaving && !this.#wasSaving) || hasClosedMore)
      root.querySelector(".scroller")?.scrollTo(0, 0);
    if (selected !== this.#selected) showRow(root.querySelector(".side li:has([aria-current=true])"));
    for (const notice of newNotices) this.#seenNotices.add(notice);
    this.#selected = selected;
    this.#wasSaving = isSaving;
  }
}

function showRow(row: Element | null): void {
  const list = row?.parentElement;
  if (!row || !list) return;
  const inner = row.getBoundingClientRect();
  const outer = list.getBoundingClientRect();
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(inner.bottom - outer.bottom, 0));
}
