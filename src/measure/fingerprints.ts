/** Counts equal rows by a 53-bit hash of what the model sees and of the label, so the file's format plays no part. */
import { createHash } from "node:crypto";
import type { NumberArray } from "../data/types.js";
import type { Input } from "../runtime/types.js";
import { Floats } from "./floats.js";

/** Two 32-bit lanes for each row. */
type Lanes = readonly [Int32Array, Int32Array];

function mixRow(lanes: Lanes, row: number, words: Int32Array, start: number, width: number): void {
  let a = lanes[0][row]!;
  let b = lanes[1][row]!;
  for (let at = start; at < start + width; at++) {
    a = Math.imul(a ^ words[at]!, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b + words[at]! + 1, 0x85ebca6b) ^ (b >>> 13) ^ (a >>> 7);
  }
  lanes[0][row] = a;
  lanes[1][row] = b;
}

function mixWords(lanes: Lanes, words: Int32Array): void {
  const rows = lanes[0].length;
  const width = words.length / rows;
  for (let row = 0; row < rows; row++) mixRow(lanes, row, words, row * width, width);
}

/** From this many values on, a row that holds only bytes is hashed four at a time, whatever type it came in. */
const PACKED_FROM = 64;

/** In single precision, which is what most models see, and what survives being saved as text. */
function mixNumbers(lanes: Lanes, values: NumberArray): void {
  const rows = lanes[0].length;
  const width = values.length / rows;
  if (width < PACKED_FROM) {
    mixWords(lanes, new Int32Array(new Float32Array(values).buffer));
    return;
  }
  if (values instanceof Uint8Array && width % 4 === 0 && values.byteOffset % 4 === 0) {
    mixWords(lanes, new Int32Array(values.buffer, values.byteOffset, values.length / 4));
    return;
  }
  const [singles, bytes] = [new Float32Array(width), new Uint8Array(4 * Math.ceil(width / 4))];
  const [wide, packed] = [new Int32Array(singles.buffer), new Int32Array(bytes.buffer)];
  for (let row = 0; row < rows; row++) {
    const own = values.subarray(row * width, (row + 1) * width);
    const isBytes = own.every((value) => value === (value & 255));
    (isBytes ? bytes : singles).set(own);
    const words = isBytes ? packed : wide;
    mixRow(lanes, row, words, 0, words.length);
  }
}

function wordsOfStrings(values: readonly string[]): Int32Array {
  const words = new Int32Array(2 * values.length);
  for (const [index, text] of values.entries()) {
    let [a, b] = [text.length, 0];
    for (let at = 0; at < text.length; at++) {
      a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
      b = Math.imul(b + text.charCodeAt(at), 0x5bd1e995) ^ (b >>> 15);
    }
    words.set([a, b], 2 * index);
  }
  return words;
}

function wordsOfFiles(files: readonly Uint8Array[]): Int32Array {
  const digests = files.map((bytes) => createHash("sha256").update(bytes).digest());
  return Int32Array.from(digests.flatMap((digest) => [digest.readInt32LE(0), digest.readInt32LE(4)]));
}

export class Fingerprints {
  private readonly all = new Floats();

  add(inputs: readonly Input[], labels: NumberArray, rows: number): void {
    const lanes: Lanes = [new Int32Array(rows).fill(1), new Int32Array(rows)];
    for (const { kind, values } of [...inputs, { kind: "numbers", values: labels } as const]) {
      if (kind === "numbers") mixNumbers(lanes, values);
      else mixWords(lanes, kind === "strings" ? wordsOfStrings(values) : wordsOfFiles(values));
    }
    const hashes = new Float64Array(rows);
    for (let row = 0; row < rows; row++) hashes[row] = (lanes[0][row]! >>> 0) * 2 ** 21 + (lanes[1][row]! >>> 11);
    this.all.append(hashes);
  }

  sorted(): Float64Array {
    return this.all.view().sort();
  }
}

export function duplicatesIn(sorted: Float64Array): number {
  let count = 0;
  for (let at = 1; at < sorted.length; at++) if (sorted[at] === sorted[at - 1]) count++;
  return count;
}

/** How many of the first rows are also among the second. Both are sorted. */
export function overlapOf(rows: Float64Array, others: Float64Array): number {
  let [count, at] = [0, 0];
  for (const row of rows) {
    while (at < others.length && others[at]! < row) at++;
    if (others[at] === row) count++;
  }
  return count;
}
