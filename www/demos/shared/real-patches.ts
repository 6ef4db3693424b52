/** Patches from random places in the sample photos, without the photos' download. */
import { remember } from "../../common/remember.ts";
import { cutPatches, download, type Image, removeMeans } from "../../engine/index.ts";
import bankAddress from "../../samples/patches.bin?url";

const bankSide = 16;

/** The file holds 8-bit patches one after another, so it can be read as an image that is one patch wide. */
const bank = remember<void, Image>(async () => {
  const data = Float32Array.from(await download(bankAddress, "the real patches"), (level) => level / 255);
  return { data, width: bankSide, height: data.length / bankSide, channels: 1 };
});

/** `side` is 8 or 16. Each patch has its mean removed. */
export async function realPatches(side: number, count: number, seed: number): Promise<Float32Array> {
  return removeMeans(await cutPatches(await bank(), side, { stride: side, count, seed }), side);
}
