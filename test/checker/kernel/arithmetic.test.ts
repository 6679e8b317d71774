import { describe, expect, it } from "vitest";
import * as ends from "../../../checker/kernel/ends.js";
import { closed, open } from "../../../checker/kernel/ends.js";
import { bitLength, ceilLg, floorRoot, fraction, parseRational } from "../../../checker/kernel/exact.js";
import { expBounds, logarithms } from "../../../checker/kernel/logarithm.js";
import * as ranges from "../../../checker/kernel/range.js";
import { parseRange, show } from "../../../checker/kernel/range.js";
import oracle from "./oracle.json" with { type: "json" };

const ROUNDED = {
  add: ends.addEnds,
  multiply: ends.multiplyEnds,
  invert: ends.invertEnd,
  root: ends.rootEnd,
  log: ends.logEnd,
  exp: ends.expEnd,
};
const scale = BigInt(oracle.scale);

describe("exact numbers", () => {
  it("counts bits", () => {
    expect([0n, 1n, 2n, 15n, 16n, 2n ** 200n].map(bitLength)).toEqual([0, 1, 2, 4, 5, 201]);
    expect([1n, 2n, 3n, 4n, 5n].map(ceilLg)).toEqual([0n, 1n, 2n, 2n, 3n]);
  });

  it.each([511, 512, 513, 1024, 4095, 4096, 4097, 65535, 65536, 65537, 1048576])("counts bits about 2^%i", (k) => {
    const power = 1n << BigInt(k);
    expect([power - 1n, power, power + 1n].map(bitLength)).toEqual([k, k + 1, k + 1]);
  });

  it("takes integer roots", () => {
    for (let n = 0; n < 300; n++) expect(floorRoot(BigInt(n))).toBe(BigInt(Math.floor(Math.sqrt(n))));
    expect([floorRoot(10n ** 80n), floorRoot(10n ** 80n - 1n)]).toEqual([10n ** 40n, 10n ** 40n - 1n]);
  });

  it.each([
    ["7", 7n, 1n],
    ["-2/6", -2n, 6n],
    ["-0.05", -5n, 100n],
    ["1.5e+3", 1500n, 1n],
    ["25e-3", 25n, 1000n],
  ])("reads %s", (text, numerator, denominator) => {
    expect(parseRational(text)).toEqual({ numerator, denominator });
  });
});

describe("against mpmath", () => {
  it.each([1, 100, 400])("ln is enclosed, with 64 bits to spare beyond %i", (bits) => {
    const logs = logarithms(bits);
    for (const [n, ln] of oracle.ln) {
      const [below, above] = [logs.below(BigInt(n)), logs.above(BigInt(n))];
      expect(below << scale).toBeLessThanOrEqual(BigInt(ln) * logs.one);
      expect(above << scale).toBeGreaterThanOrEqual((BigInt(ln) + 1n) * logs.one);
      expect((above - below) << BigInt(bits + 64)).toBeLessThan(logs.one);
    }
  });

  it.each([1, 100, 300])("ln of a long power is enclosed to three units, beyond %i bits", (bits) => {
    const logs = logarithms(bits);
    for (const [n, ln] of oracle.ln) {
      const power = BigInt(n) ** 101n;
      expect(logs.below(power) << scale).toBeLessThanOrEqual(101n * BigInt(ln) * logs.one);
      expect(logs.above(power) << scale).toBeGreaterThanOrEqual(101n * (BigInt(ln) + 1n) * logs.one);
      expect(logs.above(power) - logs.below(power)).toBeLessThanOrEqual(3n);
    }
  });

  it.each(oracle.exp)("exp %i is enclosed", (x, value) => {
    const [low, high] = expBounds(fraction(BigInt(x)));
    expect(low.numerator << scale).toBeLessThanOrEqual(BigInt(value) * low.denominator);
    expect(high.numerator << scale).toBeGreaterThanOrEqual((BigInt(value) + 1n) * high.denominator);
  });

  it.each(Object.keys(ROUNDED))("%s rounds outward to the next number", (name) => {
    const apply = ROUNDED[name];
    for (const row of oracle.ends[name]) {
      const [low, high] = row.slice(-2).map(Number);
      const operands = row.slice(0, -2);
      const actual = [false, true].map((up) => apply(...operands.map(closed), up));
      // Adding 0 makes −0 and 0 the same.
      const expected = [low, high].map((value) => ({ value: value + 0, open: low !== high }));
      expect(
        actual.map(({ value, open }) => ({ value: value + 0, open })),
        `${row}`,
      ).toEqual(expected);
      expect(apply(...operands.map(open), true).open).toBe(true);
    }
  });
});

const MAX = "1.7976931348623157e+308";
const mapped = (map) => (u) => ranges.increasing(u, map);
const raised = (n) => (u) => ranges.power(u, n);
const OPERATIONS = {
  ...ranges,
  exp: mapped(ends.expEnd),
  log: mapped(ends.logEnd),
  root: mapped(ends.rootEnd),
  "power 0": raised(0),
  "power 1": raised(1),
  "power 2": raised(2),
  "power 3": raised(3),
};

describe("ranges", () => {
  it.each([
    ["add", "[1, 2]", "[3, 4]", "[4, 6]"],
    ["add", "(1, 2]", "[3, 4)", "(4, 6)"],
    ["add", "(-inf, 1]", "[-1, inf)", "(-inf, inf)"],
    ["add", "[-1, inf)", "(-inf, 1]", "(-inf, inf)"],
    ["add", "(-1, 1]", "[1, 2]", "(0, 3]"],
    ["add", `[${MAX}, ${MAX}]`, `[${MAX}, ${MAX}]`, `(${MAX}, inf)`],
    ["add", "[0.1, 0.1]", "[0.2, 0.2]", "(0.3, 0.30000000000000004)"],
    ["add", "(-inf, 0]", `[${MAX}, ${MAX}]`, `(-inf, ${MAX}]`],
    ["add", `[${MAX}, ${MAX}]`, "(-inf, 0]", `(-inf, ${MAX}]`],
    ["multiply", "[0.1, 0.1]", "[3, 3]", "(0.3, 0.30000000000000004)"],
    ["multiply", "[2, inf)", "[0.5, 0.5]", "[1, inf)"],
    ["multiply", "[2, 3]", "[5, 7]", "[10, 21]"],
    ["multiply", "[-2, 3]", "[-7, 5]", "[-21, 15]"],
    ["multiply", "[-3, 2]", "[-7, 5]", "[-15, 21]"],
    ["multiply", "(2, 3]", "[5, 7)", "(10, 21)"],
    ["multiply", "(-1, 1]", "[-1, 1)", "[-1, 1)"],
    ["multiply", "[0, 1]", "(0, inf)", "[0, inf)"],
    ["multiply", "(0, inf)", "[0, 1]", "[0, inf)"],
    ["multiply", "(0, 1]", "[1, inf)", "(0, inf)"],
    ["multiply", "[1, inf)", "(0, 1]", "(0, inf)"],
    ["multiply", "[0, 0]", "(-inf, inf)", "[0, 0]"],
    ["multiply", "(-inf, inf)", "[0, 0]", "[0, 0]"],
    ["multiply", "(-inf, -1]", "[-2, -2]", "[2, inf)"],
    ["multiply", "[-2, -2]", "(-inf, -1]", "[2, inf)"],
    ["multiply", "[5e-324, 1]", "[0.5, 1]", "(0, 1]"],
    ["hull", "(0, 1]", "[0, 1)", "[0, 1]"],
    ["hull", "[0, 1)", "(0, 1]", "[0, 1]"],
    ["hull", "(0, 1)", "(0, 1)", "(0, 1)"],
    ["hull", "(0, 1]", "[2, 3)", "(0, 3)"],
    ["max", "(0, 1]", "[0, 1)", "(0, 1]"],
    ["max", "[0, 1)", "(0, 1]", "(0, 1]"],
    ["max", "(-inf, inf)", "[0, 0]", "[0, inf)"],
    ["max", "[1, 2]", "(0, 3)", "[1, 3)"],
    ["min", "(0, 1]", "[0, 1)", "[0, 1)"],
    ["min", "[1, 2]", "(0, 3)", "(0, 2]"],
  ])("%s of %s and %s is %s", (name, u, v, expected) => {
    expect(show(OPERATIONS[name](parseRange(u), parseRange(v)))).toBe(expected);
  });

  it.each([
    ["negate", "(1, 2]", "[-2, -1)"],
    ["abs", "(0, 2]", "(0, 2]"],
    ["abs", "[-2, 0)", "(0, 2]"],
    ["abs", "[-3, 2)", "[0, 3]"],
    ["abs", "(-2, 2]", "[0, 2]"],
    ["invert", "(0, inf)", "(0, inf)"],
    ["invert", "[2, 4)", "(0.25, 0.5]"],
    ["invert", "[3, 3]", "(0.3333333333333333, 0.33333333333333337)"],
    ["power 0", "(-inf, inf)", "[1, 1]"],
    ["power 1", "[-2, 3)", "[-2, 3)"],
    ["power 2", "[-2, 3)", "[0, 9)"],
    ["power 2", "(-inf, 0)", "(0, inf)"],
    ["power 3", "[-2, 3)", "[-8, 27)"],
    ["power 3", "(-inf, -2]", "(-inf, -8]"],
    // 0.1³ = 0.00100000000000000016653…, and each of the two products rounds away from it.
    ["power 3", "[-0.1, -0.1]", "(-0.0010000000000000005, -0.001)"],
    ["root", "(0, inf)", "(0, inf)"],
    ["exp", "(-inf, inf)", "(0, inf)"],
    ["exp", "[0, 0]", "[1, 1]"],
    ["exp", "(0, 700.5]", "(1, inf)"],
    ["exp", "[-700.5, 0)", "(0, 1)"],
    ["log", "(0, inf)", "(-inf, inf)"],
    ["log", "[1, 1]", "[0, 0]"],
    ["log", "(0, 1)", "(-inf, 0)"],
  ])("%s of %s is %s", (name, u, expected) => {
    expect(show(OPERATIONS[name](parseRange(u)))).toBe(expected);
  });

  it("encloses a rational that is no binary64 number", () => {
    const tenth = parseRational("0.1");
    expect(show(ranges.enclose(tenth, tenth))).toBe("(0.09999999999999999, 0.1)");
  });

  it("holds exp at ±700 beyond them", () => {
    expect(ends.expEnd(closed(1e9), false)).toEqual(ends.expEnd(closed(700), false));
    expect(ends.expEnd(closed(-1e9), true)).toEqual(ends.expEnd(closed(-700), true));
  });

  it.each(["[1, 0]", "(1, 1]", "[1, 1)"])("refuses %s as empty", (text) => {
    expect(() => parseRange(text)).toThrow("is empty");
  });

  it.each(["[-inf, 0]", "[0, inf]"])("refuses %s", (text) => {
    expect(() => parseRange(text)).toThrow("closed at an infinite end");
  });
});
