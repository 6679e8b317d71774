import { describe, expect, it } from "vitest";
import { layOut } from "../../../checker/kernel/description/pieces.js";
import { PoolContents, talliedBits } from "../../../checker/kernel/description/pools.js";
import { entriesOf } from "../../../checker/kernel/description/text.js";
import { subjectOf } from "../../../scripts/vectors/sample.js";
import { pools } from "./tails.json";

it("orders a text by its names' UTF-8 bytes, after the nameless main file", () => {
  // In UTF-16 the last two would swap.
  const names = ["main", "😀", "b", "ab", "ａ", "a"];
  const entries = entriesOf(names.map((name) => ({ name, size: 258n })));
  expect(entries.map(({ index }) => names[index])).toEqual(["main", "a", "ab", "b", "ａ", "😀"]);
  expect([...entries[0].header]).toEqual([0, 2, 1, 0, 0, 0, 0, 0, 0]);
  expect([...entries[1].header]).toEqual([97, 0, 2, 1, 0, 0, 0, 0, 0, 0]);
});

describe("pieces", () => {
  // Each text has 9 + 7 bytes.
  const [model, reference] = [[subjectOf("m", "1234567")], [subjectOf("r", "1234567")]];
  const BYTES = { width: 1, tally: false };
  const copy = (from, length) => ({ from: String(from), length: String(length) });
  const pooled = (pool, count) => ({ pool, count: String(count) });
  const costOf = (pieces, some = [], fields = {}) =>
    1000n - layOut({ reference, bits: "1000", pools: some, pieces, ...fields }, model).poolBits;

  it("cost what the table says", () => {
    // No pools: 1. One piece: 1. A copy of 16 at the same place: 2 + 9.
    expect(costOf([copy(0, 16)])).toBe(13n);
    // 1 + 4; then 2 + 8 and lg 16 for the place; then 2 + 8, as the shift is kept.
    expect(costOf([copy(1, 8), copy(9, 8)])).toBe(29n);
    // 4 + 4; then 1 + 8 + 1; then 1 + 1 + 1.
    expect(costOf([pooled(0, 8), pooled(1, 1)], [BYTES, { width: 8, tally: true }])).toBe(21n);
  });

  it.each([
    [/piece 0 is empty/, [copy(0, 0), copy(0, 16)]],
    [/piece 0 is empty/, [pooled(0, 0)], [BYTES]],
    [/names no pool/, [pooled(-1, 16)], [BYTES]],
    [/doesn't have yet/, [copy(16, 16)]],
    [/hold 15 bytes/, [copy(0, 15)]],
    [/hold 17 bytes/, [copy(0, 17)]],
    [/hold 0 bytes/, []],
    [/pool 0 is empty/, [copy(0, 16)], [BYTES]],
    [/pieces alone cost 13/, [copy(0, 16)], [], { bits: "12" }],
    [/describedBytes/, [copy(0, 16)], [], { reference: [{ ...reference[0], annotations: { size: String(2 ** 53) } }] }],
  ])("are rejected with %s", (expected, ...given) => expect(() => costOf(...given)).toThrow(expected));
});

describe("a pool", () => {
  const filled = (width, tally, ...chunks) => {
    const pool = new PoolContents({ width, tally });
    for (const bytes of chunks) pool.add(Uint8Array.from(bytes));
    return pool;
  };

  it.each(pools)("of values with $v bits costs $bits when tallied", ({ counts, v, bits }) => {
    expect(talliedBits(counts, BigInt(v))).toBe(BigInt(bits));
  });

  it("leaves out the trailing zero bits that all its elements share", () => {
    expect(filled(2, false, [0, 0, 0, 0]).bits()).toBe(10n);
    expect(filled(2, false, [0, 0x10, 0, 0x60]).bits()).toBe(10n + 2n * 4n);
    expect(filled(2, false, [0, 0x10], [0x80, 0]).bits()).toBe(10n + 2n * 9n);
    expect([
      filled(2, false, [2, 0]).isSaturated,
      filled(2, false, [1, 0]).isSaturated,
      filled(2, true, [1, 0]).isSaturated,
    ]).toEqual([false, true, false]);
  });

  it("counts runs of equal elements, and not of equal bytes", () => {
    const pool = filled(2, true, [4, 4, 4, 4, 4, 8], [4, 4]);
    expect([pool.bits(), pool.rare, filled(1, false, [1, 2]).rare]).toEqual([talliedBits([3, 1], 14n), 1, 0]);
  });

  it("holds no more than 65,536 values", () => {
    const values = (count) => new Uint8Array(Uint32Array.from({ length: count }, (_, index) => index).buffer);
    expect(filled(4, true, values(65_536)).rare).toBe(65_535);
    expect(() => filled(4, true, values(65_537))).toThrow(/poolValues/);
  });
});
