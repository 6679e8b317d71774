/** Arithmetic beyond the primitives. Each takes the cheapest form that the ranges allow (docs/reference/theory.md, "Partial operations"). */
import { isNegative, isNonNegative, isPositive, isWithin } from "../program/facts/range.js";
import { type Operand, Tensor } from "../program/tensor.js";

/** The u of a tensor that `sqrt` made as u·rsqrt(u), with its rsqrt. */
function inverseRootOf(root: Tensor): Tensor | undefined {
  const [u, inverse] = root.node.premises;
  const matches =
    root.node.operation.op === "multiply" && inverse?.operation.op === "rsqrt" && inverse.premises[0] === u;
  return matches ? new Tensor(root.builder, inverse) : undefined;
}

/** 1/u. Where u may be 0 it gives 0 there, and that is a `partial` condition. */
export function reciprocal(u: Tensor): Tensor {
  if (isPositive(u.range)) return inverseRootOf(u) ?? u.reciprocal();
  return isNegative(u.range) ? u.neg().reciprocal().neg() : u.gate("reciprocal");
}

export function divide(u: Tensor, v: Operand): Tensor {
  return v === 1 ? u : u.mul(reciprocal(u.builder.lift(v)));
}

/** √u. Where u may be negative it gives 0 there, and that is a `partial` condition. */
export function sqrt(u: Tensor): Tensor {
  return isPositive(u.range) ? u.mul(u.rsqrt()) : u.gate("sqrt");
}

/** u where it is proved positive; otherwise `positive(u)`, a `partial` condition. */
export const madePositive = (u: Tensor): Tensor => (isPositive(u.range) ? u : u.positive());

export const rsqrt = (u: Tensor): Tensor => madePositive(u).rsqrt();
export const log = (u: Tensor): Tensor => madePositive(u).log();

const MOST_EXPONENT = 64;

function naturalPower(u: Tensor, exponent: number): Tensor {
  if (exponent <= MOST_EXPONENT) return u.pow(exponent);
  const square = naturalPower(u, Math.floor(exponent / 2)).pow(2);
  return exponent % 2 === 0 ? square : square.mul(u);
}

/** uᵛ. Whole and half-whole fixed exponents stay algebraic; any other is exp(v·log u), and 0 where u ≤ 0. */
export function power(u: Tensor, exponent: Operand): Tensor {
  if (typeof exponent === "number" && Number.isSafeInteger(2 * exponent)) {
    const whole = Math.floor(Math.abs(exponent));
    if (Number.isInteger(exponent)) return naturalPower(exponent < 0 ? reciprocal(u) : u, whole);
    if (exponent < 0) return naturalPower(rsqrt(u), 2 * whole + 1);
    return whole === 0 ? sqrt(u) : naturalPower(u, whole).mul(sqrt(u));
  }
  const raised = log(u).mul(exponent).exp();
  return isPositive(u.range) ? raised : raised.mul(u.step());
}

/** Truth values are 0 and 1. */
export const not = (truth: Tensor): Tensor => truth.builder.lift(1).sub(truth);

export const greater = (u: Tensor, v: Operand): Tensor => u.sub(v).step();
export const less = (u: Tensor, v: Operand): Tensor => u.builder.lift(v).sub(u).step();
export const atLeast = (u: Tensor, v: Operand): Tensor => not(less(u, v));
export const atMost = (u: Tensor, v: Operand): Tensor => not(greater(u, v));
export const unequal = (u: Tensor, v: Operand): Tensor => greater(u, v).max(less(u, v));
export const equal = (u: Tensor, v: Operand): Tensor => not(unequal(u, v));

/** 1 where u is not 0. */
export function isNonZero(u: Tensor): Tensor {
  return isNonNegative(u.range) ? u.step() : unequal(u, 0);
}

/** Leaves out a bound that is infinite or absent. */
export function clip(u: Tensor, low: number = -Infinity, high: number = Infinity): Tensor {
  const raised = isWithin(u.range, low, Infinity) ? u : u.max(low);
  return isWithin(raised.range, -Infinity, high) ? raised : raised.min(high);
}
