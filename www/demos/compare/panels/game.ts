/** A round of "Real or sampled?", the one before it, and the score. */
import { html } from "lit";
import { chart, picture } from "../../../ui/panels.ts";
import { patchGrid, sampleScale } from "../../shared/panels/sheet.ts";
import type { Answer, Round, Tally } from "../game.ts";
import { glossed, nameOf } from "./descriptions.ts";

/** A round with its patches, which are `side` pixels wide. */
export type Deal = Round & { index: number; side: number; sheets: Record<Answer, Float32Array> };

const places = ["l", "r"] as const;
const words = { l: "left", r: "right" };

function sheetOf({ sheets, side }: Deal, place: Answer, title: string) {
  return patchGrid({ title, patches: sheets[place], side, scale: sampleScale });
}

export function roundPanel(
  deal: Deal,
  previous: (Round & { answer: string }) | undefined,
  isOver: boolean,
  onAnswer: (answer: Answer) => void,
) {
  const choice = (place: Answer) =>
    html`<button type="button" class="answer" aria-label="The ${words[place]} side is real"
      ?disabled=${isOver} @click=${() => onAnswer(place)}>${sheetOf(deal, place, `The ${words[place]} side`)}</button>`;
  const isCorrect = previous?.answer === previous?.real;
  const verdict = previous
    ? html`<b class=${isCorrect ? "spotted" : "fooled"}>${isCorrect ? "Spotted!" : "Fooled!"}</b> In the last round
      the ${words[previous.real]} side was real, and the other was sampled from ${glossed(previous.kind)}.`
    : "Click or tap the side that you think is real.";
  return picture({
    title: isOver ? "The game is over" : `Round ${deal.index + 1}: which side is real?`,
    body: html`<div class="pair">${places.map(choice)}</div>`,
    key: html`<p class="verdict" role="status">${verdict}</p>`,
    widest: 640,
  });
}

export function lastRoundPanel(deal: Deal) {
  const sheet = (place: Answer) => {
    const name = place === deal.real ? "Real" : nameOf(deal.kind);
    return html`<figure>${sheetOf(deal, place, name)}<figcaption>${name}</figcaption></figure>`;
  };
  return picture({ title: "The last round", body: html`<div class="pair last">${places.map(sheet)}</div>` });
}

export function tallyPanel(tallies: Tally[]) {
  const label = ({ kind, spotted, played }: Tally) => `${nameOf(kind)}: ${spotted} of ${played}`;
  const met = tallies.filter(({ played }) => played > 0);
  const percentages = met.map(({ spotted, played }) => (100 * spotted) / played);
  return chart({
    title: "Your score",
    x: { label: "Model", categories: tallies.map(label) },
    y: { label: "Spotted", unit: "%", domain: [0, 100], ticks: [0, 50, 100] },
    series: [{ name: "You", mark: "bars", x: met.map(label), y: percentages }],
    rules: [{ axis: "y", value: 50, label: "guessing" }],
  });
}
