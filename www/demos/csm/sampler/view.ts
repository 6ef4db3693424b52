/** The sampler view: one chain, a step at a time. */
import { html, nothing } from "lit";
import type { CsmFigure } from "../element.ts";
import type { Anatomy } from "../model.ts";
import { stimulusControls, stimulusOf } from "../stimulus.ts";
import { guess } from "./guess.ts";
import type { Moment } from "./run.ts";
import { stepCard } from "./step-card.ts";
import { traces } from "./traces.ts";
import { onKey, speeds, transport } from "./transport.ts";

const explanation = `What caused this picture? The model answers with a guess in three parts: cells, components
  and a contrast. Finding all three at once is too hard, so Gibbs sampling holds everything still but one part, works
  out which values of that part would fit, and picks one at random. Then it turns to the next. Press Step to watch.`;

export function samplerView(figure: CsmFigure, anatomy: Anatomy) {
  const { playing, speed, watch } = figure.state;
  const sweeping = playing && speeds[speed].sweeps;
  const cell = (watch[0] ?? 1) - 1;
  const moment = momentOf(figure, sweeping ? undefined : cell);
  const scene = (moment: Moment) => {
    const blurred = moment.before !== undefined && (sweeping || !moment.conditional);
    return html`
      <div class=${figure.shows("conditional") ? "scene" : "stack"}>
        ${guess(figure, anatomy, moment, moment.before && !blurred ? moment.state.updated : "")}
        ${figure.shows("conditional") ? stepCard(moment, cell, blurred, playing) : nothing}
        ${figure.shows("traces") ? traces(figure, anatomy.cells, moment) : nothing}
      </div>`;
  };
  return html`<div class="sampler" tabindex="-1" @keydown=${(event: KeyboardEvent) => onKey(figure, event)}>
    ${figure.renderExplanation(explanation)} ${stimulusControls(figure)} ${transport(figure)}
    ${moment ? scene(moment) : figure.renderLoading()}
    ${figure.shows("play") ? html`<p class="caption keys">Keys: → step, ← back, P play, + and − speed, R reset.</p>` : nothing}
  </div>`;
}

function momentOf(figure: CsmFigure, cell: number | undefined): Moment | undefined {
  const stimulus = stimulusOf(figure);
  const { chain } = figure;
  const { method, seed, steps } = figure.state;
  if (!stimulus) return undefined;
  return figure.derived.get<Moment>(
    "moment",
    [chain, stimulus, method, seed, steps, cell],
    async ({ signal, report }) => {
      for (;;) {
        const moment = await chain.approach({ stimulus, method, seed, steps, cell });
        if (moment.state.steps === steps) figure.emit("step", structuredClone(moment.state));
        if (moment.state.steps === steps || signal.aborted) return moment;
        report(moment);
        await figure.nextFrame();
        if (signal.aborted) return moment;
      }
    },
  );
}
