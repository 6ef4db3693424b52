/** Save, and the choices that go with it. */
import { html, nothing } from "lit";
import type { Format } from "../../engine/photo/session.ts";
import { button, select, toggle } from "../../ui/controls.ts";
import { isOwn } from "./entry.ts";
import type { Queue } from "./queue.ts";

export function renderOutput(queue: Queue) {
  const { selected, entries, output } = queue;
  const own = entries.some(isOwn);
  const natural = selected?.info?.outputFormat.toUpperCase();
  const location = toggle({
    label: "Remove location",
    checked: output.removeLocation ?? false,
    onChange: (removeLocation) => queue.setOutput({ removeLocation }),
  });
  const format = select<Format | undefined>({
    label: "Format",
    hideLabel: true,
    value: output.format,
    options: [
      [undefined, natural ? `Auto (${natural})` : "Auto"],
      ["jpeg", "JPEG"],
      ["png", "PNG"],
    ],
    onChange: (format) => queue.setOutput({ format }),
  });
  return html`
    ${entries.some((entry) => entry.info?.hasLocation) ? html`<div class="location">${location}</div>` : nothing}
    ${own ? html`<div class="format">${format}</div>` : nothing}
    <div class="save">
      ${button({
        label: "Save",
        icon: "download",
        kind: own ? "primary" : undefined,
        disabled: !selected || Boolean(selected.error),
        onClick: () => selected && queue.save(selected),
      })}
    </div>
  `;
}
