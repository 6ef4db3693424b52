/** The steps from a chosen file to a finished one. Each leaves what it finds in the photo's entry. */
import {
  Draft,
  download,
  type Estimate,
  openPhoto,
  type Photo,
  type SaveOptions,
  warmUp,
} from "../../engine/index.ts";
import type { Entry } from "./entry.ts";
import { resultName } from "./files.ts";

const thumbnailSide = 88;
/** The bytes that drafts may hold between them: the files and clean pixels of about ten 12-megapixel photos. */
const draftBudget = 400e6;
/** The bytes for the draft of a photo that is not in a batch. It stays open, and needs its draft only if another comes. */
const loneBudget = 50e6;

/** Opens the photo with whatever was cleaned of it before. */
export async function open(entry: Entry, isBatch: boolean, signal: AbortSignal): Promise<Photo> {
  warmUp();
  const { source } = entry;
  entry.draft ??= new Draft(
    source instanceof File ? source : new Blob([await download(source.url, "the sample")]),
  );
  entry.draft.limit = isBatch ? draftBudget : loneBudget;
  const photo = await openToShow(entry, entry.draft, signal);
  entry.info = photo.info;
  return photo;
}

/** Opens a photo and stretches its preview if need be, since a dim 16-bit photo would otherwise show as black. */
async function openToShow(entry: Entry, source: Draft | File, signal: AbortSignal): Promise<Photo> {
  const photo = await openPhoto(source, { signal });
  try {
    entry.isStretched = await photo.stretchPreview();
    return photo;
  } catch (error) {
    photo.close();
    throw error;
  }
}

/** Learns what a waiting photo is, so that its row can say so long before its turn. */
export async function inspect(entry: Entry, signal: AbortSignal): Promise<void> {
  if (!(entry.source instanceof File)) return (await open(entry, true, signal)).close();
  const photo = await openToShow(entry, entry.source, signal);
  try {
    await drawThumbnail(entry, photo);
    entry.info = photo.info;
  } finally {
    photo.close();
  }
}

/** The central square of the photo. */
export async function drawThumbnail(entry: Entry, photo: Photo): Promise<void> {
  const { displayWidth: width, displayHeight: height } = photo.info;
  const side = Math.min(width, height);
  entry.thumbnail ??= await photo.render("before", {
    x: (width - side) / 2,
    y: (height - side) / 2,
    scale: thumbnailSide / side,
    width: thumbnailSide,
    height: thumbnailSide,
  });
}

export async function listLosses(entry: Entry, photo: Photo, chosen: SaveOptions): Promise<void> {
  const { format = photo.info.outputFormat, removeLocation } = entry.output(chosen);
  entry.losses = await photo.losses(format, removeLocation, entry.isRepaired);
}

export async function findGuesses(entry: Entry, photo: Photo): Promise<void> {
  const { repairs } = entry.settings;
  const areGuesses = entry.isRepaired ? await photo.guesses(repairs) : [];
  entry.guesses = new Set(repairs.filter((_, index) => areGuesses[index]));
}

export async function findNoise(entry: Entry, photo: Photo, signal: AbortSignal): Promise<Estimate> {
  if (entry.noise) return entry.noise;
  // A level set by hand is relative to the range that the photo uses, which any estimate gives.
  const earlier = entry.estimate?.noise ?? (await photo.estimate());
  signal.throwIfAborted();
  const noise = await photo.estimate(entry.noiseOptions(earlier));
  signal.throwIfAborted();
  entry.estimate = { key: entry.noiseKey, noise };
  return noise;
}

export async function write(entry: Entry, photo: Photo, chosen: SaveOptions): Promise<void> {
  const recipe = entry.recipe(chosen);
  const saving = photo.save(entry.output(chosen));
  const [{ bytes, extension, mimeType: type }] = await Promise.all([
    saving,
    listLosses(entry, photo, chosen),
  ]);
  if (entry.recipe(chosen) !== recipe) return;
  entry.result = { recipe, file: new File([bytes as BlobPart], resultName(entry.name, extension), { type }) };
}

/** Empties the drafts that do not fit the budget. Those that come first in `entries` are kept. */
export function trimDrafts(entries: Iterable<Entry | undefined>): void {
  let room = draftBudget;
  for (const entry of new Set(entries)) {
    const size = entry?.draft?.size ?? 0;
    if (size > room) entry?.draft?.forget();
    else room -= size;
  }
}
