import { describe, expect, it } from "vitest";
import { surprise } from "../../../checker/kernel/bounds.js";
import { tailHolds } from "../../../checker/kernel/evidence/binomial.js";
import { eliasBits, readingBits } from "../../../checker/kernel/evidence/bits.js";
import { parseRational } from "../../../checker/kernel/exact.js";
import { logarithms } from "../../../checker/kernel/logarithm.js";
import { tails } from "./tails.json";

const logs = logarithms(32);
const holds = (m, k, bound, bits = 0) =>
  tailHolds(
    BigInt(m),
    BigInt(k),
    parseRational(String(bound)),
    BigInt(bits) * logs.above(2n) + surprise([], "0.05", logs),
    logs,
    () => {},
  );

describe("the binomial tail", () => {
  it.each(tails)("of $k errors in $m, at $bits bits, is $least", ({ m, k, bits, least }) => {
    const step = 1e-7 * Math.min(least, 1 - least);
    expect([holds(m, k, least - step, bits), holds(m, k, least + step, bits)]).toEqual([false, true]);
  });

  it("is 1 where every example is wrong, and 1 always holds", () => {
    expect([holds(5, 5, "0.999999999"), holds(5, 5, 1), holds(5, 0, 1, 1e6)]).toEqual([false, true, true]);
  });

  it.each([0, 0.299, 0.3, 1.01])("is never %s at 3 errors in 10", (bound) => expect(holds(10, 3, bound)).toBe(false));
  it("is never 0", () => expect(holds(1e9, 0, 0)).toBe(false));
});

it("gives the lengths of Elias's delta code", () => {
  // 1, 0100, 0101, 01100, 01111, 00100000, 001010001
  expect([1n, 2n, 3n, 4n, 7n, 8n, 17n].map(eliasBits)).toEqual([1n, 4n, 4n, 5n, 5n, 8n, 9n]);
});

it("charges a reading by its bytes", () => {
  // "output":"é" has 13 bytes, and 14 takes 8 bits.
  expect([readingBits({}), readingBits({ output: "é" })]).toEqual([1n, 8n + 8n * 13n]);
});
