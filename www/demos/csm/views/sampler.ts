/** One chain, a step at a time. */
import { html, nothing } from "lit";
import type { Export } from "../../../ui/export/menu.ts";
import { Playback } from "../../../ui/view/playback.ts";
import type { Work } from "../../../ui/view/task.ts";
import { type Panels, View } from "../../../ui/view/view.ts";
import { pick } from "../../shared/host.ts";
import { ChangeLog } from "../change-log.ts";
import { type CsmHost, mostSteps } from "../fields.ts";
import { isAmongStrengths, type Moment, stepsPerSweep } from "../moment.ts";
import { cellsPanel, meanPanel, perceptPanel, stimulusPanel } from "../panels/guess.ts";
import { stepPanel } from "../panels/step-card.ts";
import { strengthsPanel } from "../panels/strengths.ts";
import { saveTraces, tracesPanel } from "../panels/traces.ts";
import { Run } from "../run.ts";
import { clampsOf, clampTexts, longestRecord, segmentsOf, settingNames } from "../settings.ts";
import { componentCount } from "../sizes.ts";
import { anatomyTask } from "./experiment.ts";
import { chainControls, detailsButton, noiseSlider, speedNames, speeds } from "./sampler-controls.ts";
import { StimulusControls } from "./stimulus-controls.ts";

const labels = {
  stimulus: "The stimulus",
  percept: "The percept",
  mean: "The mean percept",
  cells: "The cells",
  strengths: "Components and contrast",
  conditional: "The latest step",
  traces: "Traces",
};

export class SamplerView extends View<CsmHost, typeof labels> {
  static panels = labels;

  readonly explanation = "The model guesses what caused this picture, again and again. Watch the mean.";

  readonly changes = new ChangeLog(this.host);
  readonly #run = new Run();

  readonly #anatomy = anatomyTask(this);
  readonly #stimulus = new StimulusControls(this);

  readonly #moment = this.task(
    () => ({
      ...pick(this.host, ...settingNames, "method", "seed", "start", "steps", "changes"),
      ownPhoto: this.host.ownPhoto ?? null,
      cell: this.#sweeping ? null : this.#cell,
    }),
    async ({ method, seed, start, ownPhoto, steps, changes, cell, ...settings }, work: Work<Moment>) => {
      const origin = { method, seed, start, ownPhoto };
      const destination = { origin, segments: segmentsOf(settings, changes, steps), steps, cell };
      for (;;) {
        const { moment, arrived } = await this.#run.approach(destination);
        if (arrived) this.host.emit("step", structuredClone(moment.state));
        if (arrived || work.signal.aborted) return moment;
        work.report(moment);
        await this.host.nextFrame();
        if (work.signal.aborted) return moment;
      }
    },
  );

  override readonly playback: Playback = new Playback(this.host, {
    last: mostSteps,
    isDrawn: () => this.#moment.done && !this.changes.isChanging,
    pace: () => {
      const { speed, method } = this.host.state;
      return { rate: speeds[speed].rate, stride: speeds[speed].sweeps ? stepsPerSweep(method) : undefined };
    },
    neighbour: (steps, direction) => {
      const { together, method } = this.host.state;
      let next = steps + direction;
      while (together && method === "gibbs" && isAmongStrengths(next)) next += direction;
      return next;
    },
    earliest: () => this.changes.latest,
    undo: () => this.changes.undo(),
  });

  get #sweeping(): boolean {
    return this.host.state.playing && speeds[this.host.state.speed].sweeps;
  }

  /** The cell whose conditional is shown, from 0. */
  get #cell(): number {
    return (this.host.state.watch[0] ?? 1) - 1;
  }

  readonly #clamp = (k: number, strength?: number): void => {
    const { [k]: _, ...others } = clampsOf(this.host.state.clamp);
    this.host.set({ clamp: clampTexts(strength ? { ...others, [k]: strength } : others) });
  };

  override onKey(key: string): boolean {
    const change = { "+": 1, "=": 1, "-": -1 }[key];
    if (!change) return super.onKey(key);
    const speed = speedNames[speedNames.indexOf(this.host.state.speed) + change];
    if (speed) this.host.set({ speed });
    return true;
  }

  override controls() {
    const { host } = this;
    return html`<div class="row transport">
        ${host.shows("play") ? this.playback.buttons("step") : nothing} ${this.#stimulus.choice()} ${noiseSlider(host)}
        ${detailsButton(host)}
      </div>
      ${host.state.details ? html`<div class="row compact">${this.#stimulus.sliders()} ${chainControls(host)}</div>` : nothing}
      ${host.presenting ? nothing : this.#stimulus.source()}`;
  }

  panels() {
    const { host } = this;
    const anatomy = this.#anatomy.value;
    const moment = this.#moment.latest;
    if (!anatomy || !moment) return {};
    const { watch, playing, details } = host.state;
    const { state, recent, conditional } = moment;
    const stepped = recent.length > 1;
    const sweeping = stepped && (this.#sweeping || !conditional);
    const together = host.state.together && state.updated === `g${componentCount}`;
    const lit = !stepped || sweeping ? "" : together ? "g" : state.updated;
    const onWatch = host.shows("cell") ? (watch: number[]) => host.set({ watch }) : undefined;
    const onChoose = (cell: number) =>
      onWatch?.([...new Set([cell, ...watch])].slice(0, Math.max(2, watch.length)));
    const clamps = clampsOf(host.state.clamp);
    const onClamp = host.shows("clamp") ? this.#clamp : undefined;
    return {
      stimulus: stimulusPanel(moment.stimulus, details),
      percept: perceptPanel(moment.percept, details),
      mean: meanPanel(moment.mean, moment.sweeps.length, details),
      cells: cellsPanel({ cells: anatomy.cells, v: state.v, lit, watch, onChoose, details }),
      strengths: strengthsPanel({ ...anatomy, clamps, onClamp, state, lit, details }),
      conditional: stepPanel({ moment, cell: this.#cell, sweeping, together, playing, details }),
      traces: tracesPanel({ moment, cells: anatomy.cells, watch, onWatch }),
    };
  }

  override layout(panels: Panels<typeof labels>) {
    const hasCard = this.host.shows("conditional");
    return html`<div class="scene ${hasCard ? "with-card" : ""}">${guess(panels)} ${hasCard ? panels.conditional : nothing}</div>`;
  }

  override below({ traces }: Panels<typeof labels>) {
    return this.host.shows("traces") && this.host.state.details ? traces : nothing;
  }

  override exports(): Export[] {
    const moment = this.#moment.latest;
    if (!moment) return [];
    return [{ title: "Traces", format: "CSV", save: () => saveTraces(moment, this.host.state.watch) }];
  }

  /** The traces take the card's place only if that is hidden: there is no room for both. */
  override slide(panels: Panels<typeof labels>) {
    const panel = (["conditional", "traces"] as const).find((name) => this.host.shows(name));
    const aside = panel ? panels[panel] : nothing;
    return html`<div class="stage">${this.#stimulus.source()} ${guess(panels)} ${aside}</div>`;
  }

  override caption() {
    const keys = html`<span class="keys">Keys: → step, ← back, P play, + and − speed, R reset.</span>`;
    const tooLong = "This chain has too many changes for a link, which would start it again from step 0. ";
    const notes = [
      this.host.state.changes.length > longestRecord && tooLong,
      this.host.shows("play") && keys,
    ];
    return notes.some(Boolean) ? notes.filter(Boolean) : undefined;
  }
}

function guess({ stimulus, percept, mean, cells, strengths }: Panels<typeof labels>) {
  return html`<div class="stack tight guess"><div class="quartet">${stimulus}${percept}${mean}${cells}</div>${strengths}</div>`;
}
