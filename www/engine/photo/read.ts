// Reading a file that the user chose.

/** A copy of its bytes. */
export async function readFile(file: Blob | Uint8Array): Promise<Uint8Array> {
  if (!(file instanceof Blob)) return new Uint8Array(file);
  const contents = await file.arrayBuffer().catch((cause) => {
    const message = "This file could not be read. It may be a folder, or have moved: choose it again.";
    throw new Error(message, { cause });
  });
  return new Uint8Array(contents);
}
