/** The words for how a photo is getting on. */
import type { Entry } from "./entry.ts";
import type { Job } from "./job.ts";
import type { Queue } from "./queue.ts";

const phases = {
  opening: "Opening",
  measuring: "Measuring the noise",
  cleaning: "Cleaning",
  writing: "Writing the file",
};

/** What is happening, in a few words that change seldom enough to be read aloud. */
export function stage(queue: Queue, entry: Entry): string {
  if (entry.error) return "Failed";
  if (queue.job?.entry === entry) return phases[queue.job.phase];
  if (queue.isSaved(entry)) return "Saved";
  if (queue.isClean(entry)) return entry.noise?.slight ? "Little noise found" : "Done";
  return queue.stopped ? "Stopped" : "Waiting";
}

/** The share done, and the time left once it is known. */
export function pace({ phase, fraction, secondsLeft }: Job): string {
  if (phase !== "cleaning") return "";
  const share = `${Math.floor(100 * fraction)}%`;
  if (secondsLeft === undefined) return share;
  const [seconds, minutes] = [Math.max(1, Math.round(secondsLeft)), Math.round(secondsLeft / 60)];
  return `${share} · about ${seconds < 90 ? `${seconds} s` : `${minutes} min`} left`;
}

export function noiseLevel({ noise }: Entry): string {
  return noise ? `noise ${noise.sigma.toFixed(1)}` : "";
}
