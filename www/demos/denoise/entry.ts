/** One photo in the queue, and what is known of it so far. */
import type { PhotoInfo } from "../../engine/photo/session.ts";
import type { Sample } from "../../samples/index.ts";

export type Entry = {
  readonly name: string;
  readonly source: File | Sample;
  info?: PhotoInfo;
  noise?: { sigma: number; slight: boolean };
  thumbnail?: ImageData;
  /** What the chosen format cannot keep. */
  losses?: string[];
  error?: Error;
  /** The finished file. `recipe` stands for the settings and the format that made it. */
  result?: { recipe: string; file: File };
  /** Save was pressed, and the download follows as soon as the result is ready. */
  wanted?: boolean;
  /** The recipe of the last download. */
  saved?: string;
};

export function isOwn(entry: Entry): boolean {
  return entry.source instanceof File;
}

/** Everything that the saved file will not carry over. */
export function notices(entry: Entry): string[] {
  return [...(entry.info?.notices ?? []), ...(entry.losses ?? [])];
}

/** Whether a second try could go better. It cannot when the fault is in the file. */
export function canRetry(error: Error): boolean {
  return !("code" in error) || error.code === "memory";
}
