/** Several files as one table. Columns are matched by name, in the order of the file that has the most. */
import type { Source } from "../base/source.js";
import { quoted } from "../base/wording.js";
import { partitionsOf } from "./folder.js";
import { cellOf, type Table, unreadable } from "./table.js";
import type { Batch, ColumnInfo, Wanted } from "./types.js";
import { columnOf } from "./values.js";

export interface FileTable {
  source: Source;
  part: Table;
}

interface Piece extends FileTable {
  partitions: Map<string, string | null>;
  /** The file's own columns, then its folders'. */
  columns: Map<string, ColumnInfo>;
}

function pieceOf({ source, part }: FileTable): Piece {
  const partitions = partitionsOf(source);
  const columns = new Map(part.columns.map((info) => [info.name, info]));
  for (const name of partitions.keys()) if (!columns.has(name)) columns.set(name, { name });
  return { source, part, partitions, columns };
}

/** What all the files together say of a column. */
function agreedInfo(name: string, pieces: readonly Piece[]): ColumnInfo {
  const holder = pieces.find(({ columns }) => columns.has(name))!;
  let [agreed, witness] = [holder.columns.get(name)!, holder];
  for (const piece of pieces) {
    const { source, part, columns } = piece;
    const info = columns.get(name);
    const wayOut = "Keep only the parts of one table in the folder.";
    if (!info && (!part.isSparse || holder.partitions.has(name)))
      unreadable(
        quoted(source.name),
        `it has no column ${quoted(name)}, which ${quoted(holder.source.name)} has. ${wayOut}`,
      );
    // An empty shape is that of a list column with no values in this file.
    if (!info?.kind || info.shape?.length === 0) continue;
    if (!agreed.kind || agreed.shape?.length === 0) [agreed, witness] = [info, piece];
    const differs = (field: "shape" | "classNames"): boolean =>
      JSON.stringify(info[field]) !== JSON.stringify(agreed[field]);
    if (differs("shape") || differs("classNames")) {
      const what = differs("shape") ? "shape is" : "classes' names are";
      unreadable(cellOf(quoted(source.name), name), `its ${what} not as in ${quoted(witness.source.name)}. ${wayOut}`);
    }
  }
  return agreed;
}

async function* batchesOf(piece: Piece, all: readonly ColumnInfo[], wanted: readonly Wanted[]): AsyncGenerator<Batch> {
  const places = new Map(piece.part.columns.map(({ name }, index) => [name, index]));
  const own = wanted.map((want) => ({ ...want, index: places.get(all[want.index]!.name) ?? -1 }));
  for await (const batch of piece.part.batches(own.filter(({ index }) => index >= 0))) {
    let next = 0;
    const columns = wanted.map((want, place) => {
      const info = all[want.index]!;
      const constant = () =>
        columnOf(new Array(batch.rows).fill(piece.partitions.get(info.name)), info, want, batch.placeOf);
      if (own[place]!.index < 0) return constant();
      const column = batch.columns[next++]!;
      const isAllNull = column.kind === "numbers" && info.shape?.length && !piece.columns.get(info.name)!.shape?.length;
      if (!isAllNull) return column;
      if (column.values.every(Number.isNaN)) return constant();
      return unreadable(cellOf(batch.placeOf(0), info.name), "it holds single values, and other parts hold lists.");
    });
    yield { ...batch, columns };
  }
}

export function joinTables(parts: readonly FileTable[]): Table {
  // Spark writes an empty file for an empty partition.
  const pieces = parts.filter(({ part }) => part.columns.length > 0 || part.isSparse).map(pieceOf);
  const fullestFirst = pieces.toSorted((a, b) => b.columns.size - a.columns.size);
  const names = new Set(fullestFirst.flatMap(({ columns }) => [...columns.keys()]));
  const columns = [...names].map((name) => agreedInfo(name, pieces));
  const size = pieces.reduce((sum, { source }) => sum + source.size, 0);
  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    let done = 0;
    for (const piece of pieces) {
      for await (const batch of batchesOf(piece, columns, wanted))
        yield { ...batch, share: (done + batch.share * piece.source.size) / size };
      done += piece.source.size;
    }
  }
  return { columns, batches };
}
