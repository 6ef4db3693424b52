/** A view of the mixture on show: the bundled one, a trained one, or that of a file. */
import { html, nothing } from "lit";
import { remember } from "../../../common/remember.ts";
import { loadPrior, type Prior } from "../../../engine/index.ts";
import { message } from "../../../ui/controls.ts";
import type { Task } from "../../../ui/view/task.ts";
import { View } from "../../../ui/view/view.ts";
import { missingSideNotice, sideChoice, sideOf } from "../../shared/controls.ts";
import { samplePhoto } from "../../shared/grey-photo.ts";
import { counted } from "../../shared/numbers.ts";
import type { Recipe } from "../fields.ts";
import type { MixtureHost } from "../host.ts";
import { chosenIn, type Overview, overviewOf } from "../overview.ts";
import { chooserPanel } from "../panels/chooser.ts";

export type Mixture = Overview & { prior: Prior };

const mixtureOf = remember(
  async (prior: Prior): Promise<Mixture> => ({ ...overviewOf(prior.side, await prior.summaries()), prior }),
  new WeakMap(),
);

const bundled = remember((side: number) => loadPrior(`gmm-${side}`));

export abstract class MixtureView<Labels> extends View<MixtureHost, Labels> {
  protected readonly mixture: Task<Mixture> = this.task(
    () => ({
      opened: this.host.openedModel?.prior ?? null,
      trained: this.host.state.trained,
      trainedOn: this.host.trainedOn ?? null,
      side: sideOf(this.host),
    }),
    async ({ opened, trained, trainedOn, side }, { signal }) => {
      if (opened || trained === "none") return mixtureOf(opened ?? (await bundled(side)));
      const [sample, count, seed, steps] = trained;
      const photo = trainedOn ?? (await samplePhoto(sample));
      return mixtureOf(
        await this.host.trainer.prior({ photo, count, seed, steps }, async () => signal.throwIfAborted()),
      );
    },
  );

  /** The index of the chosen component. */
  protected get chosen(): number | undefined {
    const mixture = this.mixture.value;
    return mixture && chosenIn(mixture, this.host.state.component);
  }

  protected chooser() {
    const { host, chosen } = this;
    const overview = this.mixture.value;
    if (!overview || chosen === undefined) return undefined;
    const onChoose = (index: number) => host.set({ component: index + 1 });
    return chooserPanel({ overview, chosen, onChoose });
  }

  /** The chooser beside `detail`, or `detail` alone where the chooser is hidden. */
  protected besideChooser(chooser: unknown, detail: unknown) {
    const shown = this.host.shows("component");
    return html`<div class=${shown ? "split" : ""} .style=${"--left: 0.72fr"}>
      ${shown ? chooser : nothing}<div class="stack">${detail}</div>
    </div>`;
  }

  /** A row of controls with the patch size in the middle. A notice above it names any mixture but the bundled one. */
  protected controlsWithSource(before: unknown, after?: unknown) {
    const { host } = this;
    const name = host.openedModel?.name ?? (host.state.trained !== "none" && describe(host.state.trained));
    const action = { label: "Use the bundled one", onClick: () => host.closeModel() };
    return html`
      ${name ? message({ text: `Showing ${name}.`, action }) : missingSideNotice(host)}
      <div class="row">${before}${name ? nothing : sideChoice(host)}${after}</div>
    `;
  }
}

function describe([, count, , steps]: Recipe): string {
  return `the mixture that you trained: ${counted(count, "component")}, after ${counted(steps, "step")}`;
}
