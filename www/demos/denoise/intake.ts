/** Photos that are dropped or pasted. */

const emptyFolder = "That folder is empty. Drop some photos instead.";
const unreadableFolder = "That folder could not be read. Use Open to choose its photos instead.";

type Receiver = {
  /** Whether the figure takes photos at all. */
  accepts(): boolean;
  open(files: Iterable<File>): void;
  dragging(isOver: boolean): void;
  fail(message: string): void;
};

export function receiveFiles(
  figure: HTMLElement & { standalone: boolean },
  receiver: Receiver,
  signal: AbortSignal,
) {
  const onPaste = (event: ClipboardEvent) => {
    const files = event.clipboardData?.files;
    if (!files?.length || !receiver.accepts() || !(figure.standalone || figure.matches(":focus-within")))
      return;
    event.preventDefault();
    receiver.open(files);
  };
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files") || !receiver.accepts()) return;
    event.preventDefault();
    receiver.dragging(event.type === "dragover");
    if (event.type !== "drop") return;
    droppedFiles(event.dataTransfer).then(
      (files) => (files.length > 0 ? receiver.open(files) : receiver.fail(emptyFolder)),
      () => receiver.fail(unreadableFolder),
    );
  };
  document.addEventListener("paste", onPaste, { signal });
  // On its own page a drop that just misses the figure would replace the page with the photo.
  const target: GlobalEventHandlers = figure.standalone ? document : figure;
  for (const type of ["dragover", "dragleave", "drop"] as const)
    target.addEventListener(type, onDrag, { signal });
}

/** The files of a drop, with those inside its folders. It must be called during the event. */
async function droppedFiles(drop: DataTransfer): Promise<File[]> {
  const items = [...drop.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesWithin(entry) : [item.getAsFile() ?? []].flat();
  });
  return (await Promise.all(found)).flat();
}

async function filesWithin(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) return [await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle))];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A reader gives up its folder a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) break;
    children.push(...batch.filter(({ name }) => !name.startsWith(".")));
  }
  children.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  return (await Promise.all(children.map(filesWithin))).flat();
}
