/** Bounds on ln and exp, from their series in integers. Every division here rounds down. */
import type { Fraction } from "./analysis.js";
import { bitLength, fraction } from "./exact.js";

/** Natural logarithms in fixed point: a bigint x stands for x/`one`. */
export class Logarithms {
  readonly one: bigint;
  private readonly bits: bigint;
  /** ln(j/256) for 256 ≤ j ≤ 512, filled as needed. */
  private readonly table = new Map<bigint, bigint>();

  /** At least 64 bits. */
  constructor(bits: number) {
    this.bits = BigInt(bits);
    this.one = 1n << this.bits;
  }

  /** At most ln n, for n ≥ 1. With 2^k ≤ n < 2^(k+1) and j its first 9 bits, n = 2^k·(j/256)·(a ratio near 1). */
  below(n: bigint): bigint {
    const k = BigInt(bitLength(n) - 1);
    const j = (n << 8n) >> k;
    return k * this.tabled(512n) + this.tabled(j) + this.series(n << 8n, j << k);
  }

  /** At least ln n, for n ≥ 1: `below` adds k + 2 series, and each is short by less than 3·bits units. */
  above(n: bigint): bigint {
    return this.below(n) + BigInt(bitLength(n) + 1) * 3n * this.bits;
  }

  /** At least ln x, for x > 0. */
  aboveRatio(x: Fraction): bigint {
    return this.above(x.numerator) - this.below(x.denominator);
  }

  /** At most ln x, for x > 0. */
  belowRatio(x: Fraction): bigint {
    return this.below(x.numerator) - this.above(x.denominator);
  }

  private tabled(j: bigint): bigint {
    const value = this.table.get(j) ?? this.series(j, 256n);
    this.table.set(j, value);
    return value;
  }

  /**
   * ln(a/b) = 2·(z + z³/3 + …) with z = (a − b)/(a + b) ≤ 1/3, for b ≤ a ≤ 2b. Each power is short by less than 2
   * units, so each of at most bits/3 + 1 terms by less than 3, and the tail is below 3: in all, 2·(bits + 6).
   */
  private series(a: bigint, b: bigint): bigint {
    const z = ((a - b) << this.bits) / (a + b);
    const square = (z * z) >> this.bits;
    let sum = 0n;
    for (let power = z, odd = 1n; power > 0n; power = (power * square) >> this.bits, odd += 2n) sum += power / odd;
    return 2n * sum;
  }
}

const byPrecision = new Map<number, Logarithms>();

/** Logarithms with at least 96 bits to spare beyond `bits`. Precision goes in steps, so that tables are shared. */
export function logarithms(bits: number): Logarithms {
  const precision = 64 * Math.ceil((bits + 96) / 64);
  const logs = byPrecision.get(precision) ?? new Logarithms(precision);
  byPrecision.set(precision, logs);
  return logs;
}

/**
 * eˣ lies between these, for 0 ≤ x ≤ 700. It is (e^y)^1024 with y = x/1024 < 0.7. The series has under 40 terms, each
 * short by less than 4 units of 2⁻¹²⁸, and ten squarings leave the relative error below 2⁻¹⁰⁹.
 */
export function expBounds(x: Fraction): [low: Fraction, high: Fraction] {
  const one = 1n << 128n;
  const y = (x.numerator * one) / (x.denominator * 1024n);
  let sum = 0n;
  for (let term = one, n = 1n; term > 0n; term = ((term * y) >> 128n) / n, n++) sum += term;
  for (let squarings = 0; squarings < 10; squarings++) sum = (sum * sum) >> 128n;
  return [fraction(sum, one), fraction(sum + (sum >> 100n), one)];
}
