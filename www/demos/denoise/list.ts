/** The queue as a list, beside the stage. */
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { button } from "../../ui/controls.ts";
import { icon } from "../../ui/icons.ts";
import { type Entry, notices } from "./entry.ts";
import type { Queue } from "./queue.ts";
import { noiseLevel, stage } from "./status.ts";

export function renderList(queue: Queue) {
  const { entries } = queue;
  const ready = entries.filter((entry) => queue.isReady(entry)).length;
  const failed = entries.filter((entry) => entry.error).length;
  return html`<div class="queue" role="group" aria-label="Photos">
    <div class="summary">
      <span class="caption numeric">${ready} of ${entries.length} done${failed > 0 ? `, ${failed}\u00a0failed` : ""}</span>
      ${button({
        label: queue.zipWanted ? "Zip follows when done" : "Download all as zip",
        icon: "download",
        disabled: failed === entries.length,
        onClick: () => queue.saveAll(),
      })}
    </div>
    <ul>${repeat(entries, identity, (entry) => renderRow(queue, entry))}</ul>
  </div>`;
}

const identity = (entry: Entry) => entry;

function renderRow(queue: Queue, entry: Entry) {
  const { name, error, thumbnail } = entry;
  const remarks = error ? [error.message] : notices(entry);
  const current = entry === queue.selected;
  return html`<li class=${error ? "failed" : ""}>
    <button type="button" class="choose" aria-current=${current} @click=${() => current || queue.select(entry)}>
      <span class="thumbnail">${guard([thumbnail, error], () => (error ? icon("warning") : picture(thumbnail)))}</span>
      <span class="words">
        <span class="name" title=${name}>${name}</span>
        <span class="caption numeric">${[stage(queue, entry), noiseLevel(entry)].filter(Boolean).join(" · ")}</span>
        ${remarks.length > 0 ? html`<span class="caption remark">${remarks.join(" ")}</span>` : nothing}
      </span>
    </button>
    ${button({ label: `Remove ${name}`, icon: "close", iconOnly: true, kind: "quiet", onClick: () => queue.remove(entry) })}
  </li>`;
}

function picture(pixels: ImageData | undefined) {
  if (!pixels) return icon("photo");
  const canvas = Object.assign(document.createElement("canvas"), {
    width: pixels.width,
    height: pixels.height,
  });
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
