/** One column of rows of cells, as numbers or as texts. */
import { detached } from "../text.js";
import type { Numbers, Texts } from "../types.js";
import { refuseWord } from "../words.js";
import type { Marks } from "./marks.js";

export type Rows = readonly (readonly string[])[];

const SPACE = 32;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Up to here both the digits and the power of ten are exact, so their quotient is rounded correctly. */
const EXACT_DIGITS = 15;
const POWERS = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Infinity, which no such cell can spell, where the cell needs the general reader. */
function quickNumber(cell: string, marks: Marks): number {
  const end = cell.length;
  let start = 0;
  while (start < end && cell.charCodeAt(start) === SPACE) start++;
  if (start === end) return NaN;
  const first = cell.charCodeAt(start) === MINUS ? start + 1 : start;
  let digits = 0;
  let mark = -1;
  for (let at = first; at < end; at++) {
    const letter = cell.charCodeAt(at);
    if (letter >= ZERO && letter <= ZERO + 9) digits = digits * 10 + (letter - ZERO);
    else if (mark < 0 && (letter === POINT || letter === COMMA)) mark = at;
    else return Infinity;
  }
  const count = end - first - (mark < 0 ? 0 : 1);
  if (count === 0) return Infinity;
  const decimals = mark < 0 ? 0 : end - mark - 1;
  const isComma = mark >= 0 && cell.charCodeAt(mark) === COMMA;
  if (decimals === 3 && mark > first && mark - first <= 3 && cell.charCodeAt(first) !== ZERO) {
    if (!marks.doubts[isComma ? "," : "."]) return Infinity;
  } else if (isComma) marks.comma = true;
  else if (mark >= 0) marks.point = true;
  if (count > EXACT_DIGITS) return isComma ? Infinity : Number(cell);
  return (first > start ? -digits : digits) / POWERS[decimals]!;
}

/** Without the spaces around it, or the quotes that the parser leaves on a cell if a space stands before them. */
export const trimmed = (cell: string): string =>
  (cell.startsWith(" ") ? cell.replace(/^ +"([^"]*)"\s*$/, "$1") : cell).trim();

export function numbersAt(rows: Rows, column: number, marks: Marks, cellOf: (row: number) => string): Numbers {
  const values = new Float64Array(rows.length);
  const general = (row: number): number => {
    const text = trimmed(rows[row]![column]!);
    return marks.read(text, () => cellOf(row)) ?? refuseWord(cellOf(row), text);
  };
  for (let row = 0; row < rows.length; row++) {
    const value = quickNumber(rows[row]![column]!, marks);
    values[row] = value === Infinity ? general(row) : value;
  }
  return { kind: "numbers", width: 1, values };
}

export function textsAt(rows: Rows, column: number, verbatim: boolean): Texts {
  const codes = new Int32Array(rows.length);
  const byCell = new Map<string, number>();
  const byText = new Map<string | null, number>();
  for (let row = 0; row < rows.length; row++) {
    const cell = rows[row]![column]!;
    let code = byCell.get(cell);
    if (code === undefined) {
      const text = detached(verbatim ? cell : trimmed(cell)) || null;
      code = byText.get(text) ?? byText.size;
      byText.set(text, code);
      byCell.set(cell, code);
    }
    codes[row] = code;
  }
  return { kind: "texts", codes, values: [...byText.keys()] };
}
