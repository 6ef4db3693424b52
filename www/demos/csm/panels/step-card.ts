/** The latest step, explained: where it is in the sweep, its node, its conditional and its formula. */
import { html, nothing } from "lit";
import { type Moment, stepsPerSweep } from "../moment.ts";
import { componentCount } from "../sizes.ts";
import { curve, histogram, moves } from "./curve.ts";
import { graph } from "./graph.ts";
import { type StepKind, stepKinds } from "./step-kinds.ts";
import { shareOf } from "./strengths.ts";

/** What the card says and draws about the latest step. */
type Story = { kind: StepKind; title: string; chart?: unknown; note: string };

/** A tenth of the mean strength before any stimulus is seen. */
const switchedOff = 0.01;

const turns = ["v", ...Array.from({ length: componentCount }, (_, k) => `g${k + 1}`), "z"];

type Step = {
  moment: Moment;
  /** The cell whose distribution is shown, from 0. */
  cell: number;
  /** Describes the sweeps so far instead of one step. */
  sweeping: boolean;
  /** Describes the ten updates of g as one. The latest step is the last of them. */
  together: boolean;
  playing: boolean;
  /** Adds the graph and the formula. */
  details: boolean;
};

export function stepPanel({ moment, cell, sweeping, together, playing, details }: Step) {
  const stepped = moment.recent.length > 1;
  const tell = !stepped ? changeStory : sweeping ? sweepsStory : together ? strengthsStory : stepStory;
  const { kind, title, chart, note } = tell(moment, cell);
  const { steps, updated } = moment.state;
  const sweep = Math.ceil(steps / stepsPerSweep(moment.method));
  const current = stepped && !sweeping ? updated : "";
  const isCurrent = (name: string) =>
    name === current || current === "all" || (together && name[0] === current[0]);
  const turn = (name: string) =>
    html`<li class=${isCurrent(name) ? "current" : ""}><i>${name[0]}</i><sub>${name.slice(1)}</sub></li>`;
  // Every kind of step is laid out and all but one hidden, so that the card keeps its height from step to step.
  const alternatives = (part: (kind: StepKind) => unknown) =>
    html`<div class="alternatives">${Object.values(stepKinds).map((one) => html`<div class=${one === kind ? "" : "spare"}>${part(one)}</div>`)}</div>`;
  const formula = () => html`${alternatives(({ formula }) => html`<p class="formula">${formula}</p>`)}
    <details open class="off-slide"><summary>What the symbols mean</summary>${alternatives(({ symbols }) => symbols)}</details>`;
  return html`<div class="panel stack card ${details ? "" : "brief"}">
    <div class="heading" role="status" aria-live=${playing ? "off" : "polite"}>
      <h2>${title}</h2><span class="caption numeric">${steps > 0 ? `Sweep ${sweep}` : nothing}</span>
    </div>
    <ol class="turns" aria-hidden="true">${turns.map(turn)}</ol>
    ${details ? graph(kind.lit) : nothing} <div class="off-slide">${alternatives(({ words }) => html`<p>${words}</p>`)}</div>
    <figure>${chart ?? html`<div class="curve"></div>`}<figcaption>${note}</figcaption></figure>
    ${details ? formula() : nothing}
  </div>`;
}

function sweepsStory({ sweeps, state }: Moment, cell: number): Story {
  const name = `cell ${cell + 1}`;
  const samples = sweeps.map(({ v }) => v[cell]);
  const chart = samples.length > 0 ? curve(histogram(samples), { name, now: state.v[cell] }) : undefined;
  return { kind: stepKinds.sweeps, title: "Sweep after sweep", chart, note: `Values so far of ${name}` };
}

function changeStory({ state, start }: Moment): Story {
  const note = "The next step’s distribution will appear here";
  if (state.updated === "jump") return { kind: stepKinds.jump, title: "A new stimulus", note };
  if (state.updated === "clamp") return { kind: stepKinds.clamp, title: "A strength held or freed", note };
  return { kind: stepKinds.start, title: start === "prior" ? "A blind first guess" : "A first guess", note };
}

function strengthsStory({ state, recent }: Moment): Story {
  const before = recent[Math.max(0, recent.length - 1 - componentCount)];
  const chart = moves(Array.from(before.g, shareOf), Array.from(state.g, shareOf));
  const note = "Each strength, before and after";
  return { kind: stepKinds.strengths, title: "Draw the components", chart, note };
}

function stepStory({ state, recent, conditional, clamps }: Moment, cell: number): Story {
  const before = recent[recent.length - 2];
  const chart = (name: string, read: (from: typeof state) => number) => ({
    chart: conditional && curve(conditional, { name, now: read(state), was: read(before) }),
    note: `Probable values of ${name}, given the rest`,
  });
  const ofCell = chart(`cell ${cell + 1}`, ({ v }) => v[cell]);
  if (state.updated === "v") return { kind: stepKinds.v, title: "Draw the cells", ...ofCell };
  if (state.updated === "z")
    return { kind: stepKinds.z, title: "Draw the contrast", ...chart("z", ({ z }) => z) };
  if (state.updated === "all") {
    const title = state.z === before.z ? "Move rejected: draw the cells" : "Move everything";
    return { kind: stepKinds.all, title, ...ofCell };
  }
  const k = Number(state.updated.slice(1));
  if (k - 1 in clamps)
    return { kind: stepKinds.clamp, title: `Component ${k} is held`, note: "This step leaves it unchanged" };
  const drawn = chart(`strength ${k}`, ({ g }) => g[k - 1]);
  const note =
    state.g[k - 1] < switchedOff ? "Its cells are quiet, so only strengths near zero fit" : drawn.note;
  return { kind: stepKinds.g, title: `Draw component ${k}`, ...drawn, note };
}
