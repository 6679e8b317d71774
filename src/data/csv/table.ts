/** Batches from the rows of cells below a header, whether a CSV file or a worksheet holds them. */
import { cellOf, rowOf, shown, type Table, unreadable } from "../table.js";
import type { Batch, Column, Wanted } from "../types.js";
import { columnOf } from "../values.js";
import { isTotalsWord } from "../words.js";
import { numbersAt, type Rows, textsAt } from "./columns.js";
import type { Head } from "./head.js";
import { Marks } from "./marks.js";
import type { Run } from "./rows.js";

type PlaceOf = Batch["placeOf"];

/** DOS ends a file with Ctrl-Z. */
const isBlank = (cell: string): boolean => cell === "\x1a" || cell.trim() === "";

/** The run's examples, each with its number: the rows below the header that aren't empty. */
function examplesIn(name: string, head: Head, run: Run): { rows: Rows; numbers: number[] } {
  const width = head.names.length;
  const rows: string[][] = [];
  const numbers: number[] = [];
  for (let place = Math.max(0, head.rows + 1 - run.first); place < run.rows.length; place++) {
    const cells = run.rows[place]!;
    if (cells.every(isBlank)) continue;
    if (cells.length !== width) {
      const wayOut =
        cells.length < width
          ? "Give it a cell for each column, or delete it if it is no example."
          : "Put quotes around a cell that holds the separator.";
      const count = `${cells.length} ${cells.length === 1 ? "cell" : "cells"}`;
      const problem = `it has ${count}, and the header has ${width}: ${shown(cells.join(head.separator))}.`;
      unreadable(rowOf(name, run.first + place), `${problem} ${wayOut}`);
    }
    rows.push(cells);
    numbers.push(run.first + place);
  }
  return { rows, numbers };
}

/** Unnamed columns before the first name are an index. A later one with a value in it may be a feature. */
function demandUnnamedEmpty(rows: Rows, { names }: Head, placeOf: PlaceOf): void {
  for (let column = Math.max(0, names.findIndex(Boolean)); column < names.length; column++) {
    const row = names[column] ? -1 : rows.findIndex((cells) => !isBlank(cells[column]!));
    if (row < 0) continue;
    const problem = `it holds ${shown(rows[row]![column]!.trim())}, but the header has no name for it.`;
    unreadable(`${placeOf(row)}, column ${column + 1}`, `${problem} Name the column, or delete it.`);
  }
}

/** The word by which the last row looks like totals: it stands among numbers, and in no row of those above. */
function totalsWordIn(rows: Rows, above: Rows): string | undefined {
  const last = rows.at(-1)!.map((cell) => cell.trim());
  const column = last.findIndex(isTotalsWord);
  if (column < 0 || !last.every((cell) => isTotalsWord(cell) || /^[\d\s.,e+-]*$/i.test(cell))) return undefined;
  const isRepeated = [...above, ...rows.slice(0, -1)].some((cells) => cells[column]!.trim() === last[column]);
  return isRepeated ? undefined : last[column];
}

export function tableOf(name: string, head: Head, runs: () => AsyncIterable<Run> | Iterable<Run>): Table {
  const places = head.names.flatMap((each, place) => (each ? [place] : []));

  async function* batches(wanted: readonly Wanted[]): AsyncGenerator<Batch> {
    const marks = new Marks(head.separator);
    let last: { rows: Rows; above: Rows; place: string } | undefined;
    for await (const run of runs()) {
      const { rows, numbers } = examplesIn(name, head, run);
      if (rows.length === 0) continue;
      const placeOf: PlaceOf = (row) => rowOf(name, numbers[row]!);
      const read = (want: Wanted): Column => {
        const place = places[want.index]!;
        const column = head.names[place]!;
        if (want.kind === "texts") return textsAt(rows, place, want.verbatim ?? false);
        if (want.kind === "images") return columnOf([null], { name: column }, want, placeOf);
        return numbersAt(rows, place, marks, (row) => cellOf(placeOf(row), column));
      };
      demandUnnamedEmpty(rows, head, placeOf);
      const columns = wanted.map(read);
      marks.decide(false);
      last = { rows, above: last?.rows ?? [], place: placeOf(rows.length - 1) };
      yield { rows: rows.length, columns, placeOf, share: run.share };
    }
    marks.decide(true);
    const totals = last && totalsWordIn(last.rows, last.above);
    if (totals)
      unreadable(
        last!.place,
        `${shown(totals)} looks like a row of totals. Delete it, or if it is an example, move it up.`,
      );
  }

  return { columns: places.map((place) => ({ name: head.names[place]! })), batches };
}
