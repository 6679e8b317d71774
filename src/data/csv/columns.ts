/** One column of scanned cells, as numbers or as texts. The usual cell never becomes a string. */
import type { Decode } from "../text.js";
import type { Numbers, Texts } from "../types.js";
import { refuseWord } from "../words.js";
import type { Cells } from "./cells.js";
import type { Marks } from "./marks.js";

const SPACE = 32;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;

/** Up to here both the digits and the power of ten are exact, so their quotient is rounded correctly. */
const EXACT_DIGITS = 15;
const POWERS = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Infinity, which no such cell can spell, where the cell needs the general reader. */
function quickNumber(bytes: Buffer, from: number, end: number, marks: Marks): number {
  let start = from;
  while (start < end && bytes[start] === SPACE) start++;
  if (start === end) return NaN;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let digits = 0;
  let mark = -1;
  for (let at = first; at < end; at++) {
    const byte = bytes[at]!;
    if (byte >= ZERO && byte <= ZERO + 9) digits = digits * 10 + (byte - ZERO);
    else if (mark < 0 && (byte === POINT || byte === COMMA)) mark = at;
    else return Infinity;
  }
  const count = end - first - (mark < 0 ? 0 : 1);
  if (count === 0) return Infinity;
  const decimals = mark < 0 ? 0 : end - mark - 1;
  const isComma = mark >= 0 && bytes[mark] === COMMA;
  if (decimals === 3 && mark > first && mark - first <= 3 && bytes[first] !== ZERO) {
    if (!marks.doubts[isComma ? "," : "."]) return Infinity;
  } else if (isComma) marks.comma = true;
  else if (mark >= 0) marks.point = true;
  if (count > EXACT_DIGITS) return isComma ? Infinity : Number(bytes.toString("latin1", start, end));
  return (first > start ? -digits : digits) / POWERS[decimals]!;
}

export function numbersAt(
  { bytes, spans, width, numbers }: Cells,
  column: number,
  marks: Marks,
  decode: Decode,
  cellOf: (row: number) => string,
): Numbers {
  const values = new Float64Array(numbers.length);
  const general = (row: number, slot: number): number => {
    const text = decode(bytes, spans[slot]!, spans[slot + 1]!).trim();
    return marks.read(text, () => cellOf(row)) ?? refuseWord(cellOf(row), text);
  };
  for (let row = 0, slot = 2 * column; row < values.length; row++, slot += 2 * width) {
    const value = quickNumber(bytes, spans[slot]!, spans[slot + 1]!, marks);
    values[row] = value === Infinity ? general(row, slot) : value;
  }
  return { kind: "numbers", width: 1, values };
}

const BUCKETS = 1024;

function isSame(view: DataView, a: number, b: number, length: number): boolean {
  let at = 0;
  for (; at + 4 <= length; at += 4) if (view.getInt32(a + at, true) !== view.getInt32(b + at, true)) return false;
  for (; at < length; at++) if (view.getUint8(a + at) !== view.getUint8(b + at)) return false;
  return true;
}

/** A small cache, keyed by a few of a cell's bytes, finds repeats. What it misses is decoded and looked up. */
export function textsAt(
  { bytes, spans, width, numbers }: Cells,
  column: number,
  verbatim: boolean,
  decode: Decode,
): Texts {
  const codes = new Int32Array(numbers.length);
  const known = new Map<string | null, number>();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // For each bucket: a cell's start, its length plus one, and its code.
  const cache = new Int32Array(3 * BUCKETS);
  for (let row = 0, slot = 2 * column; row < codes.length; row++, slot += 2 * width) {
    const start = spans[slot]!;
    const length = spans[slot + 1]! - start;
    const last = start + length - 1;
    const key =
      length === 0 ? 0 : length ^ (bytes[start]! << 8) ^ (bytes[(start + last) >> 1]! << 16) ^ (bytes[last]! << 24);
    const bucket = 3 * (Math.imul(key, 0x9e3779b1) >>> 22);
    if (cache[bucket + 1] !== length + 1 || !isSame(view, cache[bucket]!, start, length)) {
      const written = decode(bytes, start, start + length);
      const text = (verbatim ? written : written.trim()) || null;
      if (!known.has(text)) known.set(text, known.size);
      cache[bucket] = start;
      cache[bucket + 1] = length + 1;
      cache[bucket + 2] = known.get(text)!;
    }
    codes[row] = cache[bucket + 2]!;
  }
  return { kind: "texts", codes, values: [...known.keys()] };
}
