/** How the work is getting on, in words and as a bar. */
import { html, nothing } from "lit";
import { downloadedShare } from "../../engine/index.ts";
import { button } from "../../ui/controls.ts";
import type { Entry } from "./entry.ts";
import type { Queue } from "./queue.ts";

const phases = {
  downloading: "Downloading",
  opening: "Opening",
  measuring: "Measuring the noise",
  cleaning: "Cleaning",
  writing: "Writing the file",
};

const evenGrain = "It has an even grain";

/** What is being done to a photo right now, with the share done where that is known. */
function activity(
  { job, inspection }: Queue,
  entry: Entry,
): { phase: keyof typeof phases; share?: number } | undefined {
  const phase = [job, inspection].find((work) => work?.entry === entry)?.phase;
  if (!phase || phase === "writing") return phase && { phase };
  // The best quality fetches a model of its own before its first tile.
  const share = phase === "cleaning" && entry.fraction > 0 ? undefined : downloadedShare();
  if (share !== undefined) return { phase: "downloading", share };
  return { phase, share: phase === "cleaning" ? entry.fraction : undefined };
}

/** What is happening, in a few words that change seldom enough to be read aloud. */
export function describeState(queue: Queue, entry: Entry): string {
  const { saving } = queue;
  if (entry.error && !saving.isReady(entry)) return "Failed";
  const phase = activity(queue, entry)?.phase;
  if (phase) return phases[phase];
  if (saving.isSaved(entry)) return "Saved";
  if (queue.isClean(entry)) return verdict(entry);
  return queue.stopped ? "Stopped" : "Waiting";
}

/** The status of a finished photo. If almost no noise was found it says so, since the user may see no change. */
function verdict({ noise, settings, hasEvenGrain }: Entry): string {
  if (settings.level !== undefined) return "Done";
  if (noise?.onlyBlocks) return "Only JPEG blocks found";
  if (!noise?.slight) return "Done";
  return hasEvenGrain ? evenGrain : "Little noise found";
}

/** The share done of a photo that is under way, or was interrupted. */
export function shareDone(queue: Queue, entry: Entry): string {
  const isPartial = !entry.error && entry.fraction > 0 && !queue.isClean(entry);
  const share = activity(queue, entry)?.share ?? (isPartial ? entry.fraction : undefined);
  return share === undefined ? "" : `${Math.floor(100 * share)}%`;
}

function timeLeft(secondsLeft: number | undefined): string {
  if (secondsLeft === undefined) return "";
  const seconds = Math.max(1, Math.round(secondsLeft));
  return `about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

/** The photo that the status speaks of: whichever is being worked on or was stopped, or else the selected one. */
function subject(queue: Queue): Entry | undefined {
  const { job, inspection, selected, entries, stopped } = queue;
  const unfinished = [selected, ...entries].find((entry) => entry && !entry.error && !queue.isClean(entry));
  return (job ?? inspection)?.entry ?? (stopped ? unfinished : undefined) ?? selected;
}

export function renderProgress(queue: Queue) {
  const entry = subject(queue);
  const now = entry && activity(queue, entry);
  return now ? html`<progress aria-label="Progress" value=${now.share ?? nothing}></progress>` : nothing;
}

/** `openNoise` opens the noise's controls. It is offered for a photo that was judged clean, where Strength has no effect. */
export function renderStatus(queue: Queue, openNoise?: () => void) {
  const entry = subject(queue);
  if (!entry) return html`<div class="status"></div>`;
  const { source, name, info, wanted } = entry;
  const now = activity(queue, entry);
  const place = queue.isBatch ? ` · ${queue.entries.indexOf(entry) + 1} of ${queue.entries.length}` : "";
  const title = source instanceof File ? name + place : `Sample with simulated noise · ${source.credit}`;
  const pace = [shareDone(queue, entry), now?.phase === "cleaning" && timeLeft(queue.job?.secondsLeft)];
  const state = describeState(queue, entry);
  const size = !now && info ? `${info.displayWidth} × ${info.displayHeight}` : "";
  const offersRemoval = entry.hasEvenGrain && queue.isClean(entry) && !now;
  const detail =
    pace.filter(Boolean).join(" · ") || (offersRemoval && state !== evenGrain ? evenGrain : size);
  const removeGrain = () => queue.adjust([entry], () => ({ measure: "whole" }));
  const isJudgedClean =
    entry.settings.level === undefined && (entry.noise?.slight || entry.noise?.onlyBlocks);
  const action =
    (queue.stopped && { label: "Resume", onClick: () => queue.resume() }) ||
    (now && { label: "Cancel", onClick: () => queue.stop() }) ||
    (offersRemoval && { label: "Remove it", onClick: removeGrain }) ||
    (isJudgedClean && openNoise && { label: "Still noisy?", onClick: openNoise });
  return html`<div class="status">
    <div class="words">
      <p class="numeric">
        <strong role="status">${state}${wanted ? ", then saving" : ""}</strong>${detail ? ` · ${detail}` : ""}
      </p>
      <p class="caption" title=${title}>${title}</p>
    </div>
    ${action ? button({ ...action, kind: "quiet" }) : nothing}
  </div>`;
}
