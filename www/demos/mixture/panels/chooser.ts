/** Every component of a mixture, to choose one from. */
import { html } from "lit";
import { guard } from "lit/directives/guard.js";
import { picture } from "../../../ui/panels.ts";
import { percent } from "../../shared/numbers.ts";
import { mostComponents } from "../fields.ts";
import { type Overview, portraitScale } from "../overview.ts";
import "../../../ui/patch-grid.ts";

type Chooser = { overview: Overview; chosen: number; onChoose: (index: number) => void };

export function chooserPanel({ overview: { side, components, portraits }, chosen, onChoose }: Chooser) {
  const describe = (index: number) => `Component ${index + 1}, weight ${percent(components[index].weight)}`;
  return picture({
    title: `${components.length} components`,
    subtitle: "commonest first",
    body: html`<patchprior-patches quiet class=${components.length > 64 ? "many" : "few"} label="Components, heaviest first"
      .patches=${guard([portraits], () => portraits.subarray(0, mostComponents * side ** 2))} .side=${side}
      .scale=${portraitScale} .selected=${chosen} .describe=${guard([components], () => describe)}
      @choose=${({ detail }: CustomEvent<number>) => onChoose(detail)}></patchprior-patches>`,
    caption:
      "Each is shown by the pattern that it expects most, fainter where the component has less contrast.",
  });
}
