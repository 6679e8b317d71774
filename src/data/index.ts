/** Opens a file or a folder of examples. docs/reference/data.md says what is read, tolerated and refused. */
import { basename } from "node:path";
import { fileSource, isFolderAt, type Source } from "../base/source.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { filesIn } from "./folder.js";
import { readerOf, readsLog } from "./formats.js";
import { imageFolder, isImageFile } from "./images.js";
import { type FileTable, joinTables } from "./joined.js";
import { type Note, type Table, type TableReader, unreadable } from "./table.js";
import { demandKnownEncoding } from "./text.js";
import type { Batch, Dataset, Wanted } from "./types.js";

export type * from "./types.js";

/** A folder of many parts could have as many notes. */
const MOST_NOTES = 20;

interface Opened {
  /** Those that rows are read from. */
  files: readonly Source[];
  part: Table;
}

async function openFolder(path: string, note: Note, encoding: string | undefined): Promise<Opened> {
  const files = filesIn(path, note);
  if (files.some(isImageFile)) return { files, part: imageFolder(files) };
  const readers: TableReader[] = [];
  for (const source of files) readers.push(await readerOf(source, encoding));
  const namesOf = (sources: readonly Source[]): string[] => sources.map(({ name }) => quoted(name));

  const logs = files.filter((_, place) => readsLog(readers[place]!));
  if (logs.length > 1)
    unreadable(
      quoted(path),
      `it holds the logs of several tasks or runs: ${listed(namesOf(logs), 12)}. Which is meant? Give that file.`,
    );
  if (logs[0]) {
    note(`Of the folder, the log ${quoted(logs[0].name)} was read.`);
    return { files: logs, part: await readers.find(readsLog)!(logs[0], note, encoding) };
  }

  if (files.length > 1) note(`${grouped(files.length)} files were read as one table: ${listed(namesOf(files), 4)}.`);
  const parts: FileTable[] = [];
  for (const [place, source] of files.entries())
    parts.push({ source, part: await readers[place]!(source, note, encoding) });
  return { files, part: joinTables(parts) };
}

async function openFile(path: string, note: Note, encoding: string | undefined): Promise<Opened> {
  const source = fileSource(path, basename(path));
  const read = await readerOf(source, encoding);
  return { files: [source], part: await read(source, note, encoding) };
}

export async function openData(path: string, { encoding }: { encoding?: string } = {}): Promise<Dataset> {
  demandKnownEncoding(encoding);
  const notes: string[] = [];
  const note: Note = (sentence) => {
    if (notes.length > MOST_NOTES || notes.includes(sentence)) return;
    notes.push(notes.length < MOST_NOTES ? sentence : "Further notes on the data are left out.");
  };
  const isFolder = isFolderAt(path);
  const { files, part } = await (isFolder ? openFolder : openFile)(path, note, encoding);
  const refuseEmpty = (): never =>
    unreadable(quoted(isFolder ? path : files[0]!.name), "it has no rows. Give data with at least one example.");
  if (part.columns.length === 0) refuseEmpty();

  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    let rows = 0;
    for await (const batch of part.batches(wanted)) {
      rows += batch.rows;
      yield batch;
    }
    const changed = files.find((file) => !file.isUnchanged());
    if (changed)
      unreadable(quoted(changed.name), "it changed while it was being read. Run this again once it is written.");
    if (rows === 0) refuseEmpty();
  }
  return { files, columns: part.columns, notes, batches, ...(part.log && { log: part.log }) };
}
