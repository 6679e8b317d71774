/** A folder with a folder of images for each class. */
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { startOf } from "./bytes.js";
import { BATCH_BYTES, BATCH_ROWS, MOST_ROW_BYTES, refuseLargeRow, type Table, unreadable } from "./table.js";
import type { Batch, ColumnInfo, Wanted } from "./types.js";
import { columnOf } from "./values.js";

/** PNG, JPEG, GIF, BMP, WebP, TIFF, AVIF and HEIC, by their first bytes in hexadecimal. */
const SIGNATURE =
  /^(89504e470d0a1a0a|ffd8ff|474946383[79]61|424d.{8}00000000|52494646.{8}57454250|49492a00|4d4d002a|0000.{4}66747970)/;

export const isImage = (start: Buffer): boolean => SIGNATURE.test(start.toString("hex", 0, 16));

export const isImageFile = (source: Source): boolean => isImage(startOf(source, 16));

const COLUMNS: readonly ColumnInfo[] = [
  { name: "image", kind: "images" },
  { name: "label", kind: "texts", isFolderName: true },
];

function batchOf(files: readonly Source[], wanted: readonly Wanted[], share: number): Batch {
  const placeOf = (row: number): string => quoted(files[row]!.name);
  const cellsOf = (index: number): unknown[] =>
    files.map((file) => (index === 0 ? file.read(0, file.size) : file.name.split("/")[0]!.normalize()));
  const columns = wanted.map((want) => columnOf(cellsOf(want.index), COLUMNS[want.index]!, want, placeOf));
  return { rows: files.length, columns, placeOf, share };
}

export function imageFolder(files: readonly Source[]): Table {
  for (const file of files) {
    const place = quoted(file.name);
    if (!isImageFile(file)) unreadable(place, "it stands among images, but is none. Move it out of the folder.");
    if (!file.name.includes("/"))
      unreadable(place, "the image has no label. Move it into a folder named after its class.");
    if (file.size > MOST_ROW_BYTES) refuseLargeRow(place, "Save the image smaller.");
  }
  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    for (let first = 0, end = 0; first < files.length; first = end) {
      for (let size = 0; end < files.length && size < BATCH_BYTES && end - first < BATCH_ROWS; end++)
        size += files[end]!.size;
      yield batchOf(files.slice(first, end), wanted, end / files.length);
    }
  }
  return { columns: COLUMNS, batches };
}
