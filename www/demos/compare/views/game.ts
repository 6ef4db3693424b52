/** "Real or sampled?": tell real patches from a prior's samples, with a score for each prior. */
import { html, nothing } from "lit";
import { loadPrior, sortByContrast } from "../../../engine/index.ts";
import { message } from "../../../ui/controls.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { missingSideNotice, resampleButton, sideChoice, sideOf } from "../../shared/controls.ts";
import { aboutMean, sampleScale } from "../../shared/panels/sheet.ts";
import { realPatches } from "../../shared/real-patches.ts";
import { type CompareHost, mostRounds } from "../fields.ts";
import { type Answer, roundOf, talliesOf } from "../game.ts";
import { type Deal, lastRoundPanel, roundPanel, tallyPanel } from "../panels/game.ts";
import { modelChoice } from "./model-toggles.ts";

const labels = { round: "The round", tally: "The score" };

const patchesPerGrid = 9;
const keys: Record<string, Answer | undefined> = { ArrowLeft: "l", ArrowRight: "r" };

export class GameView extends View<CompareHost, typeof labels> {
  static panels = labels;

  readonly explanation = `
    One side shows tiny squares cut from real photographs. Those on the other were sampled from a model. Pick the real ones. The
    models take turns, and the more one knows about photographs, the nearer your score against it falls to guessing.`;

  readonly #deal = this.#dealTask(0);
  readonly #lastDeal = this.#dealTask(-1);

  /** The patches of the present round, or of one before it. */
  #dealTask(offset: number) {
    return this.task(
      () => {
        const { seed, opponents, answers } = this.host.state;
        const index = answers.length + offset;
        const exists = index >= 0 && opponents.length > 0;
        return { seed, opponents, index: exists ? index : undefined, side: sideOf(this.host) };
      },
      async ({ seed, opponents, index, side }): Promise<Deal> => {
        const round = roundOf({ seed, opponents }, index);
        const prior = await loadPrior(`${round.kind}-${side}`);
        const real = await sortByContrast(await realPatches(side, patchesPerGrid, round.seed), side);
        const sampled = await sortByContrast(await prior.sample(patchesPerGrid, round.seed), side);
        const sheets = round.real === "l" ? { l: real, r: sampled } : { l: sampled, r: real };
        return { ...round, index, side, sheets };
      },
    );
  }

  /** An answer counts only for patches that are on show. */
  #answer(answer: Answer): void {
    const { answers } = this.host.state;
    const deal = this.#deal.value;
    if (deal?.index !== answers.length || answers.length === mostRounds) return;
    this.host.set({ answers: answers + answer });
    this.host.emit("answer", { model: deal.kind, correct: answer === deal.real });
  }

  override onKey(key: string): boolean {
    const answer = keys[key];
    if (answer) this.#answer(answer);
    return answer !== undefined;
  }

  override controls() {
    const { host } = this;
    const restart = () => host.set({ answers: "" });
    return html`${missingSideNotice(host)}
      <div class="row">${resampleButton(host, "New game")}${sideChoice(host, restart)}${modelChoice(host, "opponents", restart)}</div>`;
  }

  panels() {
    const { state } = this.host;
    if (state.opponents.length === 0)
      return { round: message({ text: "No model is chosen." }), tally: nothing };
    const deal = this.#deal.latest;
    const played = state.answers.length;
    const last = played > 0 ? this.#lastDeal.latest : undefined;
    const previous =
      played > 0 ? { ...roundOf(state, played - 1), answer: state.answers[played - 1] } : undefined;
    return {
      round: deal && roundPanel(deal, previous, played === mostRounds, (answer) => this.#answer(answer)),
      tally: html`<div class="stack">${tallyPanel(talliesOf(state))}${last ? lastRoundPanel(last) : nothing}</div>`,
    };
  }

  override layout({ round, tally }: Panels<typeof labels>) {
    return html`<div class="split leading" .style=${"--left: 1.45fr"}>${round}${tally}</div>`;
  }

  override caption() {
    return `The arrow keys answer too. Each side is sorted by contrast. ${aboutMean(sampleScale)} The real patches come
      from the four sample photos, which the models never saw.`;
  }
}
