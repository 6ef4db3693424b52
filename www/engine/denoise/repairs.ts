// Strokes that are filled in before denoising. Rust cuts them into pieces, and each piece is filled when a tile first needs it.

import type { Noise, PlannedPiece, Rect, Stroke } from "#wasm/denoiser";
import { remember } from "../../common/remember.ts";
import { moved } from "../workers/connection.ts";
import { type Options, settingsOf } from "./options.ts";
import { type Lane, lanes } from "./pool.ts";
import { intersection, overlaps } from "./region.ts";
import type { Surface } from "./surface.ts";

/** What to tell a user about a stroke that is too wide for a patch prior. */
export const guessNotice =
  "A repair is more than about 16 pixels wide, so its fill is a guess. Check that it looks right.";

/** Two pieces with the same `key` have the same fill. */
export type Repair = PlannedPiece & { key: string };

/** The new values in each piece's target, by its key. They are NaN where a pixel stays as it was. */
export type Fills = Map<string, Promise<Float32Array>>;

const brushwork = ({ width, height, orientation = 1 }: Surface, strokes: Stroke[]) => ({
  strokes,
  width,
  height,
  orientation,
});

export async function planRepairs(surface: Surface, options: Options): Promise<Repair[]> {
  if (!options.repairs?.length) return [];
  const { quality } = settingsOf(options);
  const planner = await lanes(1)[0].denoiser(options.model);
  const planned = await planner.planRepairs(brushwork(surface, options.repairs), quality);
  return planned.map((repair) => ({ ...repair, key: JSON.stringify(repair.piece) }));
}

export async function findGuesses(
  surface: Surface,
  strokes: Stroke[],
  model?: Uint8Array,
): Promise<boolean[]> {
  if (strokes.length === 0) return [];
  const planner = await lanes(1)[0].denoiser(model);
  return Array.from(await planner.guesses(brushwork(surface, strokes)), Boolean);
}

/** The clean pixels that differ between two lists of repairs. These rectangles may overlap. */
export function affectedByChange(before: Repair[], after: Repair[]): Rect[] {
  const onlyIn = (these: Repair[], others: Repair[]) => {
    const keys = new Set(others.map(({ key }) => key));
    return these.filter(({ key }) => !keys.has(key)).map(({ affected }) => affected);
  };
  return [...onlyIn(before, after), ...onlyIn(after, before)];
}

interface Filling {
  repairs: Repair[];
  fills: Fills;
  noise(): Promise<Noise>;
  /** The workers that take turns at the pieces. */
  team: Lane[];
  model?: Uint8Array;
}

/** The surface as it is once it has been repaired. */
export function repaired(surface: Surface, { repairs, fills, noise, team, model }: Filling): Surface {
  const { channels } = surface;
  const pieces = new Map(repairs.map(({ key, piece }) => [key, piece]));
  let turn = 0;

  // A tile that holds its worker's place in the line may be waiting for this, so it does not join the line.
  const fillOf = remember(async (key: string) => {
    const piece = pieces.get(key) as Repair["piece"];
    const lane = team[turn++ % team.length];
    const [denoiser, pixels, found] = await Promise.all([
      lane.denoiser(model),
      surface.read(piece.source),
      noise(),
    ]);
    return denoiser.fill(piece, moved(pixels), channels, found.model);
  }, fills);

  async function read(rect: Rect): Promise<Float32Array> {
    const touched = repairs.filter(({ piece }) => overlaps(piece.target, rect));
    const [pixels, ...values] = await Promise.all([
      surface.read(rect),
      ...touched.map(({ key }) => fillOf(key)),
    ]);
    for (const [index, { piece }] of touched.entries())
      paste(values[index], piece.target, pixels, rect, channels);
    return pixels;
  }

  return {
    ...surface,
    read,
    get focus() {
      return surface.focus;
    },
  };
}

/** Copies the values that are not NaN, wherever the two rectangles overlap. */
function paste(from: Float32Array, fromRect: Rect, to: Float32Array, toRect: Rect, channels: number): void {
  const common = intersection(fromRect, toRect);
  for (let y = common.y; y < common.y + common.height; y++) {
    const rowIn = (rect: Rect) => ((y - rect.y) * rect.width + common.x - rect.x) * channels;
    const row = from.subarray(rowIn(fromRect), rowIn(fromRect) + common.width * channels);
    const start = rowIn(toRect);
    for (let index = 0; index < row.length; index++) {
      if (!Number.isNaN(row[index])) to[start + index] = row[index];
    }
  }
}
