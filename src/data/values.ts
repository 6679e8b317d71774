/** Columns from values that a library has already decoded: numbers, strings, nested lists and bytes. */
import { isUtf8 } from "node:buffer";
import { isRecord } from "../base/json.js";
import { asBuffer } from "./bytes.js";
import { cellOf, shown, unreadable } from "./table.js";
import type { Column, ColumnInfo, Images, Numbers, Texts, Wanted } from "./types.js";
import { numberIn, refuseWord } from "./words.js";

type Values = ArrayLike<unknown>;
type CellOf = (row: number) => string;

export const widthOf = (shape: readonly number[] = []): number => shape.reduce((product, size) => product * size, 1);

const MOST_AXES = 32;

/** The sizes of a nested list, by its first items. */
export function shapeOf(value: unknown): number[] {
  const shape: number[] = [];
  for (let item = value; Array.isArray(item) && shape.length < MOST_AXES; item = item[0]) shape.push(item.length);
  return shape;
}

const isMissing = (value: unknown): value is null | undefined => value === null || value === undefined;

function described(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (value instanceof Uint8Array) return "binary data";
  if (value instanceof Date) return "a date";
  return isRecord(value) ? "an object" : shown(String(value));
}

function numberOf(value: unknown, cell: CellOf, row: number): number {
  if (typeof value === "number") return value;
  if (typeof value === "bigint" || typeof value === "boolean") return Number(value);
  if (isMissing(value)) return NaN;
  if (typeof value === "string") return numberIn(value.trim()) ?? refuseWord(cell(row), value);
  return unreadable(cell(row), `it holds ${described(value)} where a number should be. Save plain numbers there.`);
}

function numbersOf(cells: Values, shape: readonly number[], cell: CellOf): Numbers {
  const width = widthOf(shape);
  const values = new Float64Array(cells.length * width);
  let next = 0;
  const put = (value: unknown, depth: number, row: number): void => {
    if (depth === shape.length) values[next++] = numberOf(value, cell, row);
    else if (Array.isArray(value) && value.length === shape[depth]) for (const item of value) put(item, depth + 1, row);
    else if (isMissing(value)) for (let left = widthOf(shape.slice(depth)); left > 0; left--) values[next++] = NaN;
    else {
      const problem = `it holds ${described(value)}, where the first row has a list of ${shape[depth]}.`;
      unreadable(cell(row), `${problem} Give every row the same shape.`);
    }
  };
  for (let row = 0; row < cells.length; row++) put(cells[row], 0, row);
  return { kind: "numbers", width, values };
}

/** ISO 8601, without the time at midnight. */
export const dateText = (date: Date): string | null => date.toJSON()?.replace("T00:00:00.000Z", "") ?? null;

/** Typed text is exact: "" is not missing, and "a " is not "a". */
function textOf(value: unknown, cell: CellOf, row: number): string | null {
  if (typeof value === "string") return value;
  if (isMissing(value) || Number.isNaN(value)) return null;
  if (typeof value !== "object") return String(value);
  if (value instanceof Date) return dateText(value);
  if (value instanceof Uint8Array && isUtf8(value)) return asBuffer(value).toString();
  if (Array.isArray(value) && value.length === 1) return textOf(value[0], cell, row);
  return unreadable(cell(row), `it holds ${described(value)} where one word or number should be. Save one a row.`);
}

function textsOf(cells: Values, cell: CellOf): Texts {
  const codes = new Int32Array(cells.length);
  const values: (string | null)[] = [];
  const known = new Map<unknown, number>();
  for (let row = 0; row < cells.length; row++) {
    const value = cells[row];
    let code = known.get(value);
    if (code === undefined) {
      code = values.push(textOf(value, cell, row)) - 1;
      known.set(value, code);
    }
    codes[row] = code;
  }
  return { kind: "texts", codes, values };
}

function imagesOf(cells: Values, cell: CellOf): Images {
  const imageOf = (value: unknown, row: number): Uint8Array => {
    const bytes = isRecord(value) && !(value instanceof Uint8Array) ? value.bytes : value;
    if (bytes instanceof Uint8Array && bytes.length > 0) return bytes;
    const wayOut = "Embed the images in a Parquet file, or give a folder with a folder of images for each class.";
    return unreadable(cell(row), `it doesn't hold an image's bytes. ${wayOut}`);
  };
  return { kind: "images", values: Array.from(cells, imageOf) };
}

export function columnOf(cells: Values, info: ColumnInfo, wanted: Wanted, placeOf: (row: number) => string): Column {
  const cell: CellOf = (row) => cellOf(placeOf(row), info.name);
  if (wanted.kind === "numbers") return numbersOf(cells, info.shape ?? [], cell);
  return wanted.kind === "texts" ? textsOf(cells, cell) : imagesOf(cells, cell);
}
