/** The rows by their label and answers. A rate that depends on nothing else is then a sum over a few cells. */
import type { LeafCounts, LeafName } from "../../checker/format/index.js";
import type { Records } from "../measure/records.js";
import type { RowList } from "./moments.js";
import type { RowFunction } from "./row-values.js";

export interface Cell {
  /** Any of its rows. */
  row: number;
  count: number;
  copies: number;
}

export const isOfAnswersAlone = ({ value }: LeafName): boolean => /^(right|wrong|agreed|answer-|label-)/.test(value);

export function cellsOf({ labels, model, champion, copies }: Records, rows: RowList): Cell[] {
  const classes = model.places.length;
  const ours = model.outcomes.answers!;
  const theirs = champion?.outcomes.answers;
  const cells = Array.from({ length: classes ** 3 }, (): Cell => ({ row: 0, count: 0, copies: 0 }));
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at]!;
    const cell = cells[((labels ? labels[row]! : 0) * classes + ours[row]!) * classes + (theirs ? theirs[row]! : 0)]!;
    cell.row = row;
    cell.count++;
    cell.copies += copies ? copies[row]! : 1;
  }
  return cells.filter(({ count }) => count > 0);
}

export function rateOver(cells: readonly Cell[], value: RowFunction, given?: RowFunction): LeafCounts {
  const meeting = cells.filter(({ row }) => !given || given(row) === 1);
  const total = (of: (cell: Cell) => number): string => String(meeting.reduce((sum, cell) => sum + of(cell), 0));
  return {
    kind: "rate",
    count: total(({ count }) => count),
    copies: total(({ copies }) => copies),
    ones: total(({ row, count }) => count * value(row)),
  };
}
