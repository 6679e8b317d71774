/** Rounding. Each function needs an argument that is finite or bounded, as `floor` does. */
import type { Operand, Tensor } from "../program/tensor.js";
import { divide } from "./arithmetic.js";

export const ceil = (u: Tensor): Tensor => u.neg().floor().neg();

/** ⌊u/n⌋ for a whole u and a whole n > 0. The half keeps a rounded quotient on the right side of each integer. */
export const wholeQuotient = (u: Tensor, n: Operand): Tensor => (n === 1 ? u : divide(u.add(0.5), n).floor());

/** u mod n, from 0 to n − 1, for a whole u and a whole n > 0. */
export const wholeRemainder = (u: Tensor, n: Operand): Tensor => u.sub(wholeQuotient(u, n).mul(n));

/**
 * The nearest integer. A tie goes to the one at an even distance from `origin`, a whole number.
 * Both roundings test u itself, so this adds only one level.
 */
export function roundHalfEven(u: Tensor, origin: Operand = 0): Tensor {
  const up = u.add(0.5).floor();
  return wholeRemainder(up.sub(origin), 2).select(ceil(u.sub(0.5)), up);
}

/**
 * u itself, over the reals. In the evaluator's binary64 these steps round u to the 24 bits of a float32 (Veltkamp's
 * splitting), so that `run` breaks a tie in the rounding that follows as a runtime does. The range is lost.
 */
export function inSinglePrecision(u: Tensor): Tensor {
  const spread = u.mul(2 ** 29 + 1);
  return spread.sub(spread.sub(u));
}
