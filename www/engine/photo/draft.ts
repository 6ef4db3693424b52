// What outlives a photo's worker, so that opening the photo again repeats no work.

import type { Rect } from "#wasm/photo";
import { blob, check } from "../checks.ts";
import type { Region } from "../denoise/region.ts";
import type { Repair } from "../denoise/repairs.ts";
import { readFile } from "./read.ts";
import type { Samples } from "./service.ts";

/** The finished tiles of one model and one `recipe`, a key made of every setting but the strokes. */
export interface Kept {
  recipe: string;
  model?: Uint8Array;
  repairs: Repair[];
  /** Where two overlap, the later one counts. */
  tiles: { rect: Rect; samples: Samples }[];
  /** The parts of those tiles that were made before the strokes last changed. */
  outdated: Region;
}

/**
 * Give one to `openPhoto` in place of its file. It holds the file's bytes and the tiles cleaned so far, in memory
 * of the page's own: a browser's room for Blobs can be small, and saved files need it.
 */
export class Draft {
  readonly #file: Blob;
  #bytes?: Uint8Array;
  /** It takes in nothing that would make it hold more bytes than this. */
  limit = Number.POSITIVE_INFINITY;
  /** For the photo that is open on this draft. */
  kept?: Kept;

  constructor(file: Blob) {
    check("The file", file, blob);
    this.#file = file;
  }

  /** The memory that it holds, in bytes. */
  get size(): number {
    const tiles = this.kept?.tiles ?? [];
    return tiles.reduce((sum, { samples }) => sum + samples.byteLength, this.#bytes?.length ?? 0);
  }

  /** The file, which may be deleted once its bytes are held here. */
  async read(): Promise<Uint8Array | Blob> {
    if (this.hasRoomFor(this.#file.size)) this.#bytes ??= await readFile(this.#file);
    return this.#bytes ?? this.#file;
  }

  hasRoomFor(bytes: number): boolean {
    return this.size + bytes <= this.limit;
  }

  /** Gives the memory back. The next opening reads the file again, and its tiles are cleaned again. */
  forget(): void {
    this.#bytes = undefined;
    this.kept?.tiles.splice(0);
  }
}
