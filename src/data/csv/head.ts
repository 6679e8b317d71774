/** What the first rows of a CSV file show: its separator, what stands above the header, and the columns' names. */
import { quoted } from "../../base/wording.js";
import { demandDistinct, isIndexName, type Note, rowOf, shown, unreadable } from "../part.js";
import { CR, type Decode, LF } from "../text.js";

export interface Head {
  separator: string;
  /** The bytes and the rows up to the header's end. */
  bytes: number;
  rows: number;
  /** A name for each cell of a row. It is empty for an index, and for a column that must stay empty. */
  names: readonly string[];
}

interface Row {
  cells: string[];
  number: number;
  end: number;
}

export const MOST_HEAD_BYTES = 2 ** 21;
const SAMPLE = { bytes: 2 ** 16, rows: 200, leastLines: 12 };
/** Where two fit equally well, the earlier wins: a comma may also be a decimal mark. */
const SEPARATORS = ["\t", ";", "|", ","];

const isNumeric = (cell: string): boolean => /^[+-]?[\d.,]*\d(e[+-]?\d+)?$/i.test(cell);
const reachOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;

function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, few], [b, many]) => many - few || b - a)[0]?.[0] ?? 0;
}

/** Whole lines from the start: enough to judge by, even if they are long. */
function sampleOf(start: Buffer, isWhole: boolean): Buffer {
  let [end, lines] = [0, 0];
  for (let at = 0; at < start.length; at++) {
    if (start[at] !== LF && (start[at] !== CR || start[at + 1] === LF)) continue;
    end = at + 1;
    if (++lines >= SAMPLE.leastLines && end >= SAMPLE.bytes) return start.subarray(0, end);
  }
  return isWhole ? start : start.subarray(0, end);
}

async function rowsOf(sample: Buffer, separator: string, decode: Decode): Promise<Row[]> {
  const { CsvError, parse } = await import("csv-parse/sync");
  const rows: Row[] = [];
  const textOf = (cell: string): string => decode(Buffer.from(cell, "latin1"), 0, cell.length).trim();
  const read = (trim: boolean): void => {
    rows.length = 0;
    parse(sample, {
      delimiter: separator,
      record_delimiter: ["\r\n", "\n", "\r"],
      encoding: "latin1",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: trim,
      to: SAMPLE.rows,
      on_record: (cells: string[], { records, bytes }) => {
        if (cells.some((cell) => cell.trim())) rows.push({ cells: cells.map(textOf), number: records, end: bytes });
        return cells;
      },
    });
  };
  try {
    read(separator !== "\t" && separator !== " ");
  } catch (error) {
    // The rows before a fault are enough to judge by. The fault is reported when its row is read.
    if (!(error instanceof CsvError)) throw error;
  }
  return rows;
}

/** The share of the rows that have the usual number of cells, and that number. */
function fitOf(rows: readonly Row[]): { share: number; width: number } {
  const width = commonest(rows.map(({ cells }) => cells.length));
  return { share: rows.filter(({ cells }) => cells.length === width).length / rows.length, width };
}

async function separated(sample: Buffer, decode: Decode): Promise<{ separator: string; rows: Row[] }> {
  const stated = /^"?sep=([^\r\n])"?[,;\t]*[\r\n]/i.exec(sample.toString("latin1", 0, 4096))?.[1];
  if (stated) return { separator: stated, rows: (await rowsOf(sample, stated, decode)).slice(1) };
  const tried = async (separator: string) => {
    const rows = await rowsOf(sample, separator, decode);
    return { separator, rows, ...fitOf(rows) };
  };
  const fits = await Promise.all(SEPARATORS.filter((separator) => sample.includes(separator)).map(tried));
  const [best] = fits.filter(({ width }) => width > 1).sort((a, b) => b.share - a.share || b.width - a.width);
  if (best) return best;
  const spaced = await tried(" ");
  return spaced.width > 1 && spaced.share === 1 && spaced.rows.at(-1)!.cells.some(isNumeric) ? spaced : tried(",");
}

/** A title stops short of the table's width, and is mostly empty, is a comment, or has an empty row below it. */
function titlesIn(rows: readonly Row[]): number {
  const reach = commonest(rows.map(reachOf));
  const isTitle = (row: Row, index: number): boolean =>
    index + 1 < rows.length &&
    reachOf(row) < reach &&
    (2 * row.cells.filter(Boolean).length <= reach ||
      row.cells[0]!.startsWith("#") ||
      (rows[index + 1]!.number > row.number + 1 && !rows[index + 1]!.cells.some(isNumeric)));
  return rows.findIndex((row, index) => !isTitle(row, index));
}

/** Numbers are names if they stand beside a label's name, count the columns as pandas' do, or a word heads numbers. */
function isHeader(names: readonly string[], below: readonly Row[]): boolean {
  const numbers = names.filter(isNumeric);
  if (numbers.length === 0 || names.some((name) => /^(labels?|target|class)$/i.test(name))) return true;
  if (numbers.length > 1 && numbers.every((name, index) => name === String(index))) return true;
  const headsNumbers = (name: string, index: number): boolean =>
    !/^(|na|nan|null|\?)$/i.test(name) && !isNumeric(name) && below.every(({ cells }) => isNumeric(cells[index] ?? ""));
  return below.length > 0 && names.some(headsNumbers);
}

/** Every row may have one cell more than the header: an empty one at its end, or a row number as R writes it. */
function paddedNames(names: string[], below: readonly Row[]): string[] {
  if (below.length === 0) return names;
  if (names.at(-1) === "" && below.every(({ cells }) => cells.length === names.length - 1)) return names.slice(0, -1);
  if (below.some(({ cells }) => cells.length !== names.length + 1)) return names;
  if (below.every(({ cells }) => cells.at(-1) === "")) return [...names, ""];
  return below.every(({ cells }, index) => cells[0] === String(index + 1)) ? ["", ...names] : names;
}

/** Undefined if the file has nothing but empty rows. */
export async function headOf(name: string, start: Buffer, decode: Decode, note: Note): Promise<Head | undefined> {
  const isWhole = start.length < MOST_HEAD_BYTES;
  const { separator, rows } = await separated(sampleOf(start, isWhole), decode);
  if (rows.length === 0) {
    if (isWhole && /^[\s,;|]*$/.test(start.toString("latin1").replaceAll('""', ""))) return undefined;
    unreadable(quoted(name), "it has no header in its first 200 rows and 2 MiB. Look for a quote that isn't closed.");
  }
  const titles = titlesIn(rows);
  const [header, ...below] = rows.slice(titles) as [Row, ...Row[]];
  const place = rowOf(name, header.number);
  const written = header.cells.map((cell, index) => (index === 0 ? cell.replace(/^# +/, "") : cell));
  if (!isHeader(written, below)) {
    const problem = `it holds values, such as ${shown(written.find(isNumeric)!)}, where the header should be.`;
    unreadable(place, `${problem} Add a first row that names each column.`);
  }
  for (const { cells, number } of rows.slice(0, titles))
    note(`${rowOf(name, number)} was passed over as a title: ${shown(cells.filter(Boolean).join(separator))}.`);
  const isUnnamed = (cell: string, index: number): boolean => isIndexName(cell) || cell === `Unnamed: ${index}`;
  const names = paddedNames(written, below).map((cell, index) => (isUnnamed(cell, index) ? "" : cell));
  demandDistinct(place, names.filter(Boolean));
  if (names[0] === "") note(`The first column of ${quoted(name)} has no name, and was passed over as an index.`);
  return { separator, bytes: header.end, rows: header.number, names };
}
