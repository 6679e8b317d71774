/** Opens a file or a folder of examples. docs/data.md says what is read, tolerated and refused. */
import { basename } from "node:path";
import { fileSource, isFolderAt, type Source } from "../base/source.js";
import { grouped, listed, quoted } from "../base/wording.js";
import { filesIn } from "./folder.js";
import { openPart } from "./formats.js";
import { imageFolder, isImageFile } from "./images.js";
import { type Note, type Part, unreadable } from "./part.js";
import { type FilePart, joinParts } from "./parts.js";
import type { Batch, Dataset, Wanted } from "./types.js";

export type * from "./types.js";

/** A folder of many parts could have as many notes. */
const MOST_NOTES = 20;

async function openFolder(files: readonly Source[], note: Note): Promise<Part> {
  if (files.some(isImageFile)) return imageFolder(files);
  const names = files.map(({ name }) => quoted(name));
  if (files.length > 1) note(`${grouped(files.length)} files were read as one table: ${listed(names, 4)}.`);
  const parts: FilePart[] = [];
  for (const source of files) parts.push({ source, part: await openPart(source, note) });
  return joinParts(parts);
}

export async function openData(path: string, _reading: { encoding?: string } = {}): Promise<Dataset> {
  const notes: string[] = [];
  const note: Note = (sentence) => {
    if (notes.length > MOST_NOTES || notes.includes(sentence)) return;
    notes.push(notes.length < MOST_NOTES ? sentence : "Further notes on the data are left out.");
  };
  const isFolder = isFolderAt(path);
  const files = isFolder ? filesIn(path, note) : [fileSource(path, basename(path))];
  const part = await (isFolder ? openFolder(files, note) : openPart(files[0]!, note));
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
  return { files, columns: part.columns, notes, batches };
}
