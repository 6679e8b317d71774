/** What the readers of all formats share: one file's rows, the limits, and how a fault is placed. */
import { refuse } from "../base/errors.js";
import type { Source } from "../base/source.js";
import { grouped, quoted } from "../base/wording.js";
import type { Batch, ColumnInfo, EvaluationLog, Wanted } from "./types.js";

export interface Table {
  /** None if the file is empty. */
  columns: readonly ColumnInfo[];
  /** Whether a column that the file never mentions is missing in every row, as in JSON Lines. */
  isSparse?: boolean;
  log?: EvaluationLog;
  batches(wanted: readonly Wanted[]): AsyncIterable<Batch>;
}

/** Takes a sentence on what was passed over or guessed. Repeats are dropped. */
export type Note = (sentence: string) => void;

export type TableReader = (source: Source, note: Note, encoding?: string) => Promise<Table>;

export const EMPTY_TABLE: Table = { columns: [], async *batches() {} };

const MIB = 2 ** 20;
export const MOST_ROW_BYTES = 32 * MIB;
/** For what can only be read whole: a Parquet page, a Fortran-order array, a gzipped archive. */
export const MOST_HELD_BYTES = 512 * MIB;
const FREE_UNPACKED_BYTES = 32 * MIB;
const MOST_PACKING = 500;

export const BATCH_ROWS = 8192;
export const BATCH_BYTES = 4 * MIB;

export const inMib = (bytes: number): string => `${grouped(Math.ceil(bytes / MIB))} MiB`;

export const rowOf = (file: string, row: number): string => `${quoted(file)}, row ${row}`;

export const cellOf = (row: string, column: string): string => `${row}, column ${quoted(column)}`;

/** A value for a message, short and on one line. */
export const shown = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

export function unreadable(place: string, problem: string): never {
  return refuse("unreadable", `${place}: ${problem}`, place);
}

export function refuseLargeRow(place: string, wayOut = "Leave out what the model doesn't read."): never {
  return refuse("limit", `${place}: a row may have at most ${inMib(MOST_ROW_BYTES)}. ${wayOut}`, place);
}

/** Real data packs far less than a file that is made to exhaust its reader. */
export function demandModestPacking(name: string, packed: number, unpacked: number): void {
  if (unpacked <= FREE_UNPACKED_BYTES + MOST_PACKING * packed) return;
  const limit = `${inMib(FREE_UNPACKED_BYTES)} plus ${MOST_PACKING} times its packed size`;
  refuse("limit", `${quoted(name)} unpacks to more than the limit of ${limit}. Save it without compression.`, name);
}

export function demandDistinct(place: string, names: readonly string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (seen.has(name)) unreadable(place, `two columns are named ${quoted(name)}. Rename or delete one.`);
    seen.add(name);
  }
}

/** What pandas calls a frame's index when it has no name, in Parquet and after a round trip through CSV. */
export const isIndexName = (name: string): boolean => /^(__index_level_\d+__|Unnamed: 0(\.\d+)*)$/.test(name);
