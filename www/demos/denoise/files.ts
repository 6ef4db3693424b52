/** The names of saved files, and the zip that holds them. */
import { downloadZip } from "client-zip";

/** Only these count as extensions. Anything else after a dot is part of the name, as in "2024.05.01 party". */
const pictureExtension = /\.(jpe?g|jpe|jfif|mpo|a?png|tiff?|webp|bmp|dib|gif|avif|hei[cf]|hif)$/i;

/** `IMG_0042.JPG` becomes `IMG_0042-denoised.jpg`. Characters that could make a path inside a zip are replaced. */
export function resultName(name: string, extension: string): string {
  const stem = name.replace(pictureExtension, "").replace(/[\\/:*?"<>|\p{Cc}]/gu, "_");
  return `${stem || "photo"}-denoised.${extension}`;
}

/** Files of one name are numbered, whatever their case, so that unpacking overwrites none of them. */
export function zip(files: File[]): Promise<Blob> {
  const counts = new Map<string, number>();
  const members = files.map((input) => {
    const key = input.name.normalize().toLowerCase();
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return { input, name: count === 1 ? input.name : input.name.replace(/(?=\.\w+$)/, `-${count}`) };
  });
  return downloadZip(members).blob();
}
