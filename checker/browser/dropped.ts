/** What was dropped on the page. Chromium reads a dropped folder from file:// only by handle, and others only by entry. */
import { Rejection } from "../base/rejection.js";
import { looseFile, type Picked } from "./items.js";

type Listing = AsyncGenerator<[name: string, file: File]>;
type Handle = FileSystemFileHandle | FolderHandle;
interface FolderHandle {
  kind: "directory";
  name: string;
  values(): AsyncIterable<Handle>;
}
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> };

async function* byHandle(folder: FolderHandle, prefix: string): Listing {
  for await (const handle of folder.values()) {
    if (handle.kind === "directory") yield* byHandle(handle, `${prefix}${handle.name}/`);
    else yield [prefix + handle.name, await handle.getFile()];
  }
}

async function* byEntry(folder: FileSystemDirectoryEntry, prefix: string): Listing {
  const reader = folder.createReader();
  const batch = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await batch(); entries.length > 0; entries = await batch()) {
    for (const entry of entries) {
      const name = prefix + entry.name;
      if (entry.isDirectory) yield* byEntry(entry as FileSystemDirectoryEntry, `${name}/`);
      else yield [name, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))];
    }
  }
}

/** Call it for every item before awaiting any: a browser withdraws them once the drop event is over. */
export async function readDropped(item: Item): Promise<Picked> {
  const entry = item.webkitGetAsEntry();
  if (!entry?.isDirectory) return looseFile(item.getAsFile()!);
  try {
    const handle = await item.getAsFileSystemHandle?.();
    const listing = handle ? byHandle(handle as FolderHandle, "") : byEntry(entry as FileSystemDirectoryEntry, "");
    const files = new Map<string, File>();
    for await (const [name, file] of listing) files.set(name, file);
    return { name: entry.name, isFolder: true, files };
  } catch {
    throw new Rejection("unreadable", `This browser can't read "${entry.name}" when dropped. Use "Pick a folder".`);
  }
}
