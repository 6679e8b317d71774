/** Finds equal rows, or ids, by 64-bit hashes. Among ten million, two collide by chance once in 300,000 runs. */

/** Two 32-bit words for each row. */
export type Hashes = Int32Array;

/** An open-addressing table of the first row with each hash. */
class FirstRows {
  private readonly slots: Int32Array;

  constructor(private readonly hashes: Hashes) {
    this.slots = new Int32Array(Math.ceil(0.7 * hashes.length) + 1).fill(-1);
  }

  /** The first row with this hash. If there is none yet, `row` becomes it, unless that is −1. */
  find(low: number, high: number, row: number): number {
    const { slots, hashes } = this;
    let slot = Math.floor(((Math.imul(low ^ (high >>> 9), 0x9e3779b1) >>> 0) * slots.length) / 2 ** 32);
    for (let found = slots[slot]!; found >= 0; found = slots[slot]!) {
      if (hashes[2 * found] === low && hashes[2 * found + 1] === high) return found;
      slot = slot + 1 === slots.length ? 0 : slot + 1;
    }
    slots[slot] = row;
    return row;
  }
}

/** For each row, the first row that equals it; and how many rows equal an earlier one. */
export function firstEqualRows(hashes: Hashes): { firsts: Int32Array; repeats: number } {
  const table = new FirstRows(hashes);
  const firsts = new Int32Array(hashes.length / 2);
  let repeats = 0;
  for (let row = 0; row < firsts.length; row++) {
    firsts[row] = table.find(hashes[2 * row]!, hashes[2 * row + 1]!, row);
    if (firsts[row] !== row) repeats++;
  }
  return { firsts, repeats };
}

/** For each row, how many rows have the same first row. */
export function multiplicities(firsts: Int32Array): Int32Array {
  const counts = new Int32Array(firsts.length);
  for (let row = 0; row < firsts.length; row++) counts[firsts[row]!]!++;
  for (let row = 0; row < firsts.length; row++) counts[row] = counts[firsts[row]!]!;
  return counts;
}

/** How many of `rows` are also among `others`. */
export function overlapOf(rows: Hashes, others: Hashes): number {
  const table = new FirstRows(others);
  for (let at = 0; at < others.length; at += 2) table.find(others[at]!, others[at + 1]!, at / 2);
  let count = 0;
  for (let at = 0; at < rows.length; at += 2) if (table.find(rows[at]!, rows[at + 1]!, -1) >= 0) count++;
  return count;
}

export function hashesOfTexts(texts: readonly (string | null)[]): Hashes {
  const hashes = new Int32Array(2 * texts.length);
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index] ?? "";
    let low = text.length;
    let high = 0;
    for (let at = 0; at < text.length; at++) {
      low = Math.imul(low ^ text.charCodeAt(at), 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + text.charCodeAt(at) + 1, 0x85ebca6b) ^ (high >>> 13) ^ (low >>> 7);
    }
    hashes[2 * index] = low;
    hashes[2 * index + 1] = high;
  }
  return hashes;
}

/** From the hashes of a column's distinct values to those of its rows. */
export function hashesOfRows(codes: Int32Array, ofValues: Hashes): Hashes {
  const hashes = new Int32Array(2 * codes.length);
  for (let row = 0; row < codes.length; row++) {
    hashes[2 * row] = ofValues[2 * codes[row]!]!;
    hashes[2 * row + 1] = ofValues[2 * codes[row]! + 1]!;
  }
  return hashes;
}
