/** Finds least witnesses. The inequalities themselves are the checker's. */
import type { Fraction } from "../../checker/kernel/index.js";

export interface Trial {
  holds: boolean;
  /** A guess at the least m that holds. */
  next: bigint;
}

const MOST_GUESSES = 200;

/** The least m ≥ 1 that holds, where all larger ones do. Guesses come close, and bisection makes it exact. */
export function least(attempt: (m: bigint) => Trial): bigint {
  let guess = 1n;
  for (let round = 0; round < MOST_GUESSES; round++) {
    const { next } = attempt(guess);
    if (next <= guess + 1n) break;
    guess = next;
  }
  let [fails, holds] = [guess - 1n, guess];
  for (let reach = 1n; !attempt(holds).holds; reach *= 2n) [fails, holds] = [holds, holds + reach];
  for (let reach = 1n; fails > 0n && attempt(fails).holds; reach *= 2n) {
    [fails, holds] = [fails > reach ? fails - reach : 0n, fails];
  }
  return bisect(fails, holds, (m) => attempt(m).holds);
}

/** The least value in (fails, holds] that passes. */
export function bisect(fails: bigint, holds: bigint, passes: (value: bigint) => boolean): bigint {
  let [low, high] = [fails, holds];
  while (high - low > 1n) {
    const middle = (low + high) / 2n;
    [low, high] = passes(middle) ? [low, middle] : [middle, high];
  }
  return high;
}

const FIGURES = 4;

/** A short decimal that is no less than the positive fraction. */
export function roundedUp({ numerator, denominator }: Fraction): string {
  const shift = FIGURES + 1 - (String(numerator).length - String(denominator).length);
  const scale = 10n ** BigInt(Math.abs(shift));
  const digits = String(shift >= 0 ? (numerator * scale) / denominator : numerator / (denominator * scale));
  return String(Number(`${Number(digits.slice(0, FIGURES)) + 1}e${digits.length - FIGURES - shift}`));
}
