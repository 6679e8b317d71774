/** Bounds on ln and exp, from their series in integers. Every division here rounds down. */
import type { Fraction } from "./analysis.js";
import { bitLength, fraction } from "./exact.js";

/** Logarithms are summed with this many more bits than are given, so each is right to about its last. */
const GUARD = 32n;

/** Natural logarithms in fixed point: a bigint x stands for x/`one`, which is x/2^`bits`. */
export class Logarithms {
  readonly one: bigint;
  readonly bits: bigint;
  private readonly inner: bigint;
  /** ln(j/2^places), filled as needed. The size of j tells the places. */
  private readonly table = new Map<bigint, bigint>();
  private readonly ln2: bigint;

  /** At least 64 bits. */
  constructor(bits: number) {
    this.bits = BigInt(bits);
    this.one = 1n << this.bits;
    this.inner = this.bits + GUARD;
    this.ln2 = this.series(2n, 1n);
  }

  /** At most ln n, for n ≥ 1. */
  below(n: bigint): bigint {
    return this.sum(n, BigInt(bitLength(n) - 1)) >> GUARD;
  }

  /** At least ln n, for n ≥ 1: `sum` adds under k + inner series, each short by less than 3·inner units with its argument. */
  above(n: bigint): bigint {
    const k = BigInt(bitLength(n) - 1);
    return ((this.sum(n, k) + (k + this.inner) * 3n * this.inner) >> GUARD) + 1n;
  }

  /** At least ln x, for x > 0. */
  aboveRatio(x: Fraction): bigint {
    return this.above(x.numerator) - this.below(x.denominator);
  }

  /** At most ln x, for x > 0. */
  belowRatio(x: Fraction): bigint {
    return this.below(x.numerator) - this.above(x.denominator);
  }

  /**
   * With 2^k ≤ n < 2^(k+1), n is 2^k times an x in [1, 2). Dividing x by its own first places, j/2^places, leaves it
   * nearer 1, where the series is short. Each rounding of x lowers its logarithm by less than a unit.
   */
  private sum(n: bigint, k: bigint): bigint {
    let [x, sum] = [n << (this.inner - k), k * this.ln2];
    for (let places = 9n; 12n * places < this.inner; places += 9n) {
      const j = x >> (this.inner - places);
      x = (x << places) / j;
      sum += this.table.get(j) ?? this.fill(j, places);
    }
    return sum + this.series(x, 1n << this.inner);
  }

  private fill(j: bigint, places: bigint): bigint {
    const value = this.series(j, 1n << places);
    this.table.set(j, value);
    return value;
  }

  /**
   * ln(a/b) = 2·(z + z³/3 + …) with z = (a − b)/(a + b) ≤ 1/3, for b ≤ a ≤ 2b. Each power is short by less than 2
   * units, so each of at most inner/3 + 1 terms by less than 3, and the tail is below 3: in all, 2·(inner + 6).
   */
  private series(a: bigint, b: bigint): bigint {
    const z = ((a - b) << this.inner) / (a + b);
    const square = (z * z) >> this.inner;
    let sum = 0n;
    for (let power = z, odd = 1n; power > 0n; power = (power * square) >> this.inner, odd += 2n) sum += power / odd;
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
 * eˣ lies between these, for 0 ≤ x ≤ 700. It is e^y squared 22 times, with y = x/2²² < 2⁻¹². The series has under 16
 * terms, each short by less than 4 units of 2⁻¹⁴⁴, and the squarings leave the relative error below 2⁻¹¹⁵.
 */
export function expBounds(x: Fraction): [low: Fraction, high: Fraction] {
  const one = 1n << 144n;
  const y = (x.numerator << 122n) / x.denominator;
  let sum = 0n;
  for (let term = one, n = 1n; term > 0n; term = ((term * y) >> 144n) / n, n++) sum += term;
  for (let squarings = 0; squarings < 22; squarings++) sum = (sum * sum) >> 144n;
  return [fraction(sum, one), fraction(sum + (sum >> 110n), one)];
}
