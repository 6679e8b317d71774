/** Hashes what the model sees of each row, and its label, so the file's format plays no part in which rows are equal. */
import { createHash } from "node:crypto";
import type { Column, NumberArray } from "../data/types.js";
import type { Input } from "../runtime/types.js";
import { type Hashes, hashesOfRows, hashesOfTexts } from "./hashes.js";

function mixRow(hashes: Hashes, row: number, words: Int32Array, start: number, width: number): void {
  let low = hashes[2 * row]!;
  let high = hashes[2 * row + 1]!;
  for (let at = start; at < start + width; at++) {
    low = Math.imul(low ^ words[at]!, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + words[at]! + 1, 0x85ebca6b) ^ (high >>> 13) ^ (low >>> 7);
  }
  hashes[2 * row] = low;
  hashes[2 * row + 1] = high;
}

function mixWords(hashes: Hashes, words: Int32Array): void {
  const rows = hashes.length / 2;
  const width = words.length / rows;
  for (let row = 0; row < rows; row++) mixRow(hashes, row, words, row * width, width);
}

/** From this many values on, a row that holds only bytes is hashed four at a time, whatever type it came in. */
const PACKED_FROM = 64;

/** In single precision, which is what most models see, and what survives being saved as text. */
function mixNumbers(hashes: Hashes, values: NumberArray): void {
  const rows = hashes.length / 2;
  const width = values.length / rows;
  if (width < PACKED_FROM) {
    mixWords(hashes, new Int32Array(new Float32Array(values).buffer));
    return;
  }
  if (values instanceof Uint8Array && width % 4 === 0 && values.byteOffset % 4 === 0) {
    mixWords(hashes, new Int32Array(values.buffer, values.byteOffset, values.length / 4));
    return;
  }
  const singles = new Float32Array(width);
  const bytes = new Uint8Array(4 * Math.ceil(width / 4));
  const wide = new Int32Array(singles.buffer);
  const packed = new Int32Array(bytes.buffer);
  for (let row = 0; row < rows; row++) {
    const own = values.subarray(row * width, (row + 1) * width);
    const isBytes = own.every((value) => value === (value & 255));
    (isBytes ? bytes : singles).set(own);
    const words = isBytes ? packed : wide;
    mixRow(hashes, row, words, 0, words.length);
  }
}

function wordsOfFiles(files: readonly Uint8Array[]): Int32Array {
  const digests = files.map((bytes) => createHash("sha256").update(bytes).digest());
  return Int32Array.from(digests.flatMap((digest) => [digest.readInt32LE(0), digest.readInt32LE(4)]));
}

export function fingerprintsOf(columns: readonly (Input | Column | NumberArray)[], rows: number): Hashes {
  const hashes = new Int32Array(2 * rows).fill(1);
  for (const column of columns) {
    if (!("kind" in column)) mixNumbers(hashes, column);
    else if (column.kind === "numbers") mixNumbers(hashes, column.values);
    else if (column.kind === "images") mixWords(hashes, wordsOfFiles(column.values));
    else if (column.kind === "strings") mixWords(hashes, hashesOfTexts(column.values));
    else mixWords(hashes, hashesOfRows(column.codes, hashesOfTexts(column.values)));
  }
  return hashes;
}
