/** Parquet, through hyparquet. */
import type { FileMetaData, RowGroup } from "hyparquet";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { asBuffer, refuseDamaged, seekable } from "../bytes.js";
import { isImage } from "../images.js";
import {
  BATCH_BYTES,
  BATCH_ROWS,
  cellOf,
  demandDistinct,
  demandModestPacking,
  rowOf,
  type TableReader,
  unreadable,
} from "../table.js";
import type { Batch, ColumnInfo, Wanted } from "../types.js";
import { columnOf, shapeOf, widthOf } from "../values.js";
import { type Library, loadLibrary } from "./library.js";
import { type Cells, runsOf } from "./pages.js";
import { type Field, fieldsOf } from "./schema.js";

interface Opened {
  source: Source;
  metadata: FileMetaData;
  fields: Field[];
  library: Library;
}

async function opened(file: Source): Promise<Opened> {
  const source = await seekable(file);
  const library = await loadLibrary();
  const slice = (start: number, end = source.size): ArrayBuffer =>
    new Uint8Array(source.read(start, end - start)).buffer;
  try {
    const metadata = await library.parquetMetadataAsync({ byteLength: source.size, slice }, { geoparquet: false });
    const rows = metadata.row_groups.reduce((sum, group) => sum + group.num_rows, 0n);
    if (rows !== metadata.num_rows) throw new Error("its row groups don't add up");
    demandModestPacking(source.name, source.size, Number(rows));
    return { source, metadata, fields: fieldsOf(metadata, library), library };
  } catch (error) {
    return refuseDamaged(source.name, error);
  }
}

function* runsIn({ source, library }: Opened, group: RowGroup, { info, path }: Field): Generator<Cells> {
  const place = cellOf(quoted(source.name), info.name);
  if (!path) unreadable(place, "it is a struct or a map. Save each of its fields as a column.");
  try {
    const leaf = JSON.stringify(path.at(-1)!.path);
    const chunk = group.columns.find(({ meta_data }) => JSON.stringify(meta_data?.path_in_schema) === leaf);
    if (!chunk?.meta_data || chunk.file_path) throw new Error(`column ${quoted(info.name)} is not in it`);
    let rows = 0;
    for (const run of runsOf(source, chunk.meta_data, path, library)) {
      rows += run.length;
      if (rows > group.num_rows) break;
      yield run;
    }
    if (rows !== Number(group.num_rows)) throw new Error(`column ${quoted(info.name)} has a wrong number of rows`);
  } catch (error) {
    refuseDamaged(source.name, error);
  }
}

function* rangeRuns({ start, step }: NonNullable<Field["range"]>, from: number, end: number): Generator<Cells> {
  for (let first = from; first < end; first += BATCH_ROWS)
    yield Array.from({ length: Math.min(BATCH_ROWS, end - first) }, (_, row) => start + step * (first + row));
}

function firstValueOf(file: Opened, field: Field): unknown {
  for (const group of file.metadata.row_groups)
    for (const run of runsIn(file, group, field))
      for (let row = 0; row < run.length; row++) if (run[row] !== null && run[row] !== undefined) return run[row];
  return undefined;
}

/** The schema gives neither a list's length, nor whether plain bytes are an image or text. */
function infoOf(file: Opened, field: Field): ColumnInfo {
  const { info, path, isList } = field;
  if (isList) return { ...info, shape: shapeOf(firstValueOf(file, field)) };
  if (info.kind || path?.at(-1)?.element.type !== "BYTE_ARRAY") return info;
  const first = firstValueOf(file, field);
  return first instanceof Uint8Array && isImage(asBuffer(first)) ? { ...info, kind: "images" } : info;
}

async function* batchesOf(source: Source, columns: ColumnInfo[], wanted: readonly Wanted[]): AsyncGenerator<Batch> {
  const file = await opened(source);
  const width = wanted.reduce((sum, { index }) => sum + widthOf(columns[index]!.shape), 1);
  let done = 0;
  for (const group of file.metadata.row_groups) {
    const end = done + Number(group.num_rows);
    const rowBytes = Math.max(8 * width, Number(group.total_byte_size) / (end - done));
    const step = Math.min(BATCH_ROWS, Math.ceil(BATCH_BYTES / rowBytes));
    const cursors = wanted.map(({ index }) => {
      const field = file.fields[index]!;
      const runs = field.range ? rangeRuns(field.range, done, end) : runsIn(file, group, field);
      return { runs, run: [] as Cells, at: 0 };
    });
    while (done < end) {
      let rows = Math.min(step, end - done);
      for (const cursor of cursors) {
        if (cursor.at === cursor.run.length) Object.assign(cursor, { run: cursor.runs.next().value, at: 0 });
        rows = Math.min(rows, cursor.run.length - cursor.at);
      }
      const first = done + 1;
      const placeOf = (row: number): string => rowOf(source.name, first + row);
      const read = cursors.map((cursor, place) => {
        const want = wanted[place]!;
        cursor.at += rows;
        return columnOf(cursor.run.slice(cursor.at - rows, cursor.at), columns[want.index]!, want, placeOf);
      });
      done += rows;
      yield { rows, columns: read, placeOf, share: done / Number(file.metadata.num_rows) };
    }
    // This runs each column's check that it has no rows left over.
    for (const { runs } of cursors) runs.next();
  }
}

async function columnsOf(source: Source): Promise<ColumnInfo[]> {
  const file = await opened(source);
  return file.fields.map((field) => infoOf(file, field));
}

export const openParquet: TableReader = async (source) => {
  const columns = await columnsOf(source);
  demandDistinct(
    quoted(source.name),
    columns.map(({ name }) => name),
  );
  return { columns, batches: (wanted) => batchesOf(source, columns, wanted) };
};
