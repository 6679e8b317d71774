/** What the first rows of a table show: what stands above the header, and the columns' names. */
import { quoted } from "../../base/wording.js";
import { demandDistinct, isIndexName, type Note, rowOf, shown, unreadable } from "../table.js";
import { trimmed } from "./columns.js";

export interface Head {
  separator: string;
  /** The rows up to the header's end. */
  rows: number;
  /** A name for each cell of a row. It is empty for an index, and for a column that must stay empty. */
  names: readonly string[];
}

export interface Row {
  cells: string[];
  number: number;
}

export const HEAD_ROWS = 200;

export const isNumeric = (cell: string): boolean => /^[+-]?[\d.,]*\d(e[+-]?\d+)?$/i.test(cell);
const reachOf = ({ cells }: Row): number => cells.findLastIndex(Boolean) + 1;

export function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, few], [b, many]) => many - few || b - a)[0]?.[0] ?? 0;
}

/** Those of a table's first rows that aren't empty. */
export const headRowsOf = (rows: readonly string[][]): Row[] =>
  rows
    .slice(0, HEAD_ROWS)
    .map((cells, place) => ({ cells: cells.map(trimmed), number: place + 1 }))
    .filter(({ cells }) => cells.some(Boolean));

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

export function headOf(name: string, rows: readonly Row[], separator: string, note: Note): Head {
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
  return { separator, rows: header.number, names };
}
