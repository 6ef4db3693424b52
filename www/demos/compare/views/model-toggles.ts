/** A tick box for each prior, folded away under "Choose models". */
import { html, nothing } from "lit";
import { type PriorKind, priorKinds } from "../../../engine/index.ts";
import { toggle } from "../../../ui/controls.ts";
import type { CompareHost } from "../fields.ts";
import { glossed } from "../panels/descriptions.ts";

/** The boxes set `field`, and then call `onChanged`. */
export function modelChoice(
  host: CompareHost,
  field: "models" | "scored" | "opponents",
  onChanged?: () => void,
) {
  if (!host.shows("model")) return nothing;
  const chosen = host.state[field];
  const box = (kind: PriorKind) => {
    const onChange = (checked: boolean) => {
      host.set({
        [field]: priorKinds.filter((other) => (other === kind ? checked : chosen.includes(other))),
      });
      onChanged?.();
    };
    return toggle({ label: glossed(kind), checked: chosen.includes(kind), onChange });
  };
  return html`<details class="choice">
    <summary>Choose models</summary><fieldset class="row" aria-label="Models">${priorKinds.map(box)}</fieldset>
  </details>`;
}
