// Reading the repository's files, and opening photos through the package.

import { readFileSync } from "node:fs";
import { openPhoto } from "patchprior";

export const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));

/** A photo that is closed when the test ends. */
export async function opened(context, source) {
  const photo = await openPhoto(source);
  context.after(() => photo.close());
  return photo;
}

/** A file's pixels and format, by default with its own number of channels. */
export async function decode(bytes, wantedChannels) {
  const photo = await openPhoto(bytes);
  const { width, height, format } = photo.info;
  const channels = wantedChannels ?? photo.info.channels;
  const data = await photo.crop({ x: 0, y: 0, scale: 1, width, height }, channels);
  photo.close();
  return { data, width, height, channels, format };
}

export const area = (rects) => rects.reduce((sum, { width, height }) => sum + width * height, 0);
