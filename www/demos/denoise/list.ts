/** The queue as a list of rows. */
import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { painted } from "../../ui/canvas.ts";
import { button, closeButton } from "../../ui/controls.ts";
import { icon } from "../../ui/icons.ts";
import type { Entry } from "./entry.ts";
import type { Queue } from "./queue.ts";
import { describeChanges } from "./settings.ts";
import { describeState, shareDone } from "./status.ts";

export function renderList(queue: Queue) {
  if (!queue.isBatch) return nothing;
  const { entries, saving, selected } = queue;
  const own = entries.filter((entry) => entry.isOwn).length;
  const ready = saving.members.filter((entry) => saving.isReady(entry)).length;
  const failed = own - saving.members.length;
  // If the selected photo can be retried, the stage has this button already.
  const offersRetry = entries.some((entry) => entry.canRetry) && !selected?.canRetry;
  return html`<div class="queue" role="group" aria-label="Photos">
    <div class="summary">
      <span class="caption numeric">${ready} of ${own} done${failed > 0 ? `, ${failed}\u00a0failed` : ""}</span>
      ${offersRetry ? button({ label: "Try again", onClick: () => queue.retryAll() }) : nothing}
      ${button({
        label: saving.zipWanted ? "Zip follows when done" : "Download all as zip",
        icon: "download",
        disabled: failed === own,
        onClick: () => queue.saveAll(),
      })}
    </div>
    <ul>${repeat(entries, identity, (entry) => renderRow(queue, entry))}</ul>
  </div>`;
}

const identity = (entry: Entry) => entry;

function renderRow(queue: Queue, entry: Entry) {
  const { name, error, thumbnail, noise } = entry;
  const failed = error && !queue.saving.isReady(entry);
  const remarks = failed ? [error.message] : entry.isOwn ? entry.notices : ["A sample, left out of the zip."];
  const facts = [
    describeState(queue, entry),
    shareDone(queue, entry),
    noise && `noise ${noise.level.toFixed(1)}`,
  ];
  const location = queue.saving.output.removeLocation ? "Location will be removed" : "Has a location";
  const changes = describeChanges(entry.settings);
  const picture = thumbnail ? html`<canvas ${painted(thumbnail)}></canvas>` : icon("photo");
  const current = entry === queue.selected;
  return html`<li class=${failed ? "failed" : ""}>
    <button type="button" class="choose" aria-current=${current} @click=${() => current || queue.select(entry)}>
      <span class="thumbnail">${failed ? icon("warning") : picture}</span>
      <span class="words">
        <span class="name" title=${name}>${name}</span>
        <span class="caption numeric">${facts.filter(Boolean).join(" · ")}</span>
        ${changes ? html`<span class="caption numeric remark">${changes}</span>` : nothing}
        ${entry.info?.hasLocation ? html`<span class="caption located">${icon("pin")}${location}</span>` : nothing}
        ${remarks.length > 0 ? html`<span class="caption remark">${remarks.join(" ")}</span>` : nothing}
      </span>
    </button>
    ${closeButton(`Remove ${name}`, () => queue.remove(entry))}
  </li>`;
}
