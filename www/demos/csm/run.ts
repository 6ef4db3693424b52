/** One chain and every state that it has been through, so that it can be moved to any step, forwards or back. */
import type { Chain, Method, Start, State } from "../../engine/index.ts";
import type { GreyPhoto } from "../shared/grey-photo.ts";
import { sharedModel } from "./model.ts";
import { isChange, type Moment, stepsPerSweep } from "./moment.ts";
import { clampsOf, differences, type Segment } from "./settings.ts";
import { cellCount, ownNoise } from "./sizes.ts";
import { render } from "./stimulus.ts";

/** What a chain starts from. If any of it changes, the chain starts again. */
type Origin = { method: Method; seed: number; start: Start; ownPhoto: GreyPhoto | null };

export type Destination = {
  origin: Origin;
  segments: Segment[];
  steps: number;
  /** The cell whose conditional distribution is wanted, from 0, or null for none. */
  cell: number | null;
};

type RenderedSegment = Segment & { stimulus: Float32Array };

/** How far a run has got. The chain is at the last state of `history`, under the last of `segments`. */
type Progress = { origin: Origin; chain: Chain; segments: RenderedSegment[]; history: State[] };

export class Run {
  #progress?: Progress;

  /** Moves towards `destination`, by a few sweeps at most. Calls must not overlap. */
  async approach(destination: Destination): Promise<{ moment: Moment; arrived: boolean }> {
    const last = this.#progress;
    // If this call fails, the next must start again, since the chain's worker may have died.
    this.#progress = undefined;
    const progress = (last && (await rewind(last, destination))) ?? (await begin(destination));
    await travel(progress, destination);
    const arrived = progress.history.length === destination.steps + destination.segments.length;
    const moment = await momentOf(progress, arrived ? destination.cell : null);
    this.#progress = progress;
    return { moment, arrived };
  }
}

/** The model expects the noise that was added, or its default noise if that is stronger. */
const viewingOf = ({ settings }: Segment) => ({ noise: Math.max(ownNoise, settings.noise) });

async function renderSegment(segment: Segment, { seed, ownPhoto }: Origin): Promise<RenderedSegment> {
  return { ...segment, stimulus: await render(await sharedModel(), { ...segment.settings, seed, ownPhoto }) };
}

async function chainIn(segment: RenderedSegment, { method, seed, start }: Origin): Promise<Chain> {
  const clamp = clampsOf(segment.settings.clamp);
  return (await sharedModel()).chain(segment.stimulus, { method, seed, start, clamp, ...viewingOf(segment) });
}

async function begin({ origin, segments }: Destination): Promise<Progress> {
  const segment = await renderSegment(segments[0], origin);
  const chain = await chainIn(segment, origin);
  return { origin, chain, segments: [segment], history: [await chain.state()] };
}

/** The part of `progress` that lies on the way to the destination, if any does. */
async function rewind(
  progress: Progress,
  { origin, segments, steps }: Destination,
): Promise<Progress | undefined> {
  if (Object.entries(origin).some(([name, value]) => progress.origin[name as keyof Origin] !== value)) return;
  const firstDifferent = progress.segments.findIndex(
    ({ from, settings }, index) =>
      from !== segments[index]?.from ||
      Object.keys(differences(settings, segments[index].settings)).length > 0,
  );
  if (firstDifferent === 0) return;
  const shared = firstDifferent < 0 ? progress.segments : progress.segments.slice(0, firstDifferent);
  const end = Math.min(
    progress.segments[shared.length]?.from ?? steps,
    segments[shared.length]?.from ?? steps,
  );
  // Each segment adds one state to those of the steps.
  const history = progress.history.slice(0, end + shared.length);
  const chain = firstDifferent < 0 ? progress.chain : await chainIn(shared[firstDifferent - 1], origin);
  if (history.length < progress.history.length) await chain.restore(history[history.length - 1]);
  return { origin, chain, segments: shared, history };
}

/** Takes a few sweeps' worth of steps, and enters the next segment if they reach it. */
async function travel(
  { origin, chain, segments, history }: Progress,
  destination: Destination,
): Promise<void> {
  const next: Segment | undefined = destination.segments[segments.length];
  const ahead = (next?.from ?? destination.steps) - history[history.length - 1].steps;
  const length = Math.min(ahead, 4 * stepsPerSweep(origin.method));
  for (const state of await Promise.all(Array.from({ length }, () => chain.step()))) {
    // Most steps do not change v, so their states share one array.
    if (state.updated !== "v" && origin.method === "gibbs") state.v = history[history.length - 1].v;
    history.push(state);
  }
  if (!next || length < ahead) return;

  const { clamp, ...others } = differences(next.settings, segments[segments.length - 1].settings);
  const segment = await renderSegment(next, origin);
  const jumps = Object.keys(others).length > 0;
  if (clamp) await chain.clamp(clampsOf(clamp));
  if (jumps) await chain.show(segment.stimulus, viewingOf(segment));
  history.push({ ...(await chain.state()), updated: jumps ? "jump" : "clamp" });
  segments.push(segment);
}

async function momentOf(
  { origin, chain, segments, history }: Progress,
  cell: number | null,
): Promise<Moment> {
  const { method, start } = origin;
  const { stimulus, settings } = segments[segments.length - 1];
  const recent = history.slice(Math.max(0, history.findLastIndex(isChange)));
  const sweeps = recent.filter(({ steps }, index) => index > 0 && steps % stepsPerSweep(method) === 0);
  const state = history[history.length - 1];
  const csm = await sharedModel();
  const [percept, mean, conditional, effectiveSize] = await Promise.all([
    chain.percept(),
    csm.picture(meanDrive(sweeps.length > 0 ? sweeps : [state])),
    recent.length > 1 && cell !== null ? chain.conditional(cell) : undefined,
    csm.effectiveSampleSize(Float32Array.from(sweeps, ({ z }) => z)),
  ]);
  const clamps = clampsOf(settings.clamp);
  return {
    method,
    start,
    clamps,
    state,
    history,
    recent,
    sweeps,
    effectiveSize,
    stimulus,
    percept,
    mean,
    conditional,
  };
}

/** The mean of `z v`. */
function meanDrive(states: readonly State[]): Float32Array {
  const mean = new Float32Array(cellCount);
  for (const { v, z } of states) {
    for (let cell = 0; cell < cellCount; cell++) mean[cell] += (z * v[cell]) / states.length;
  }
  return mean;
}
