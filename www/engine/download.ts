// Fetching a file of ours, with a message that says what to do when that fails.

/** The bytes at `url`. A known `size` catches a cut-off download, or a login page in its place. */
export async function download(
  url: URL | string,
  name = "the file",
  size?: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const failure = (reason: string) =>
    new Error(`Could not download ${name}: ${reason}. Check your connection and try again.`);
  const unreachable = () => Promise.reject(failure("the connection failed"));

  const response = await fetch(url).catch(unreachable);
  if (!response.ok) throw failure(`the server answered ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (size !== undefined && bytes.length !== size) throw failure("it arrived damaged");
  return bytes;
}
