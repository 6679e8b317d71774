import { divide, equal, less, power, reciprocal, sqrt } from "../../../layers/arithmetic.js";
import { ceil, roundHalfEven, wholeRemainder } from "../../../layers/rounding.js";
import { isPositive, isWithin } from "../../../program/facts/range.js";
import { broadcastShapes, sameShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { EXPONENT, heldAs, settingOf } from "../roles/role.js";
import type { Lowering, OperatorTable } from "../table.js";
import { type Masked, type Term, withInfinities } from "../term.js";
import { isFloat } from "../types.js";
import {
  aligned,
  elementwise,
  floorQuotient,
  inputIndices,
  maskedPair,
  maskedTerm,
  peek,
  truncate,
  truncatedQuotient,
  unary,
  wrapped,
} from "./elementwise.js";

const MOST_EXPONENTS = 16;

/** The finite half of a mask is most often 0, which need not be added. */
function plus(u: Tensor, v: Tensor): Tensor {
  const isIdle = v.isStatic && isWithin(v.range, 0, 0) && sameShape(broadcastShapes(u.shape, v.shape), u.shape);
  return isIdle ? u : u.add(v);
}

const both = (a?: Tensor, b?: Tensor): Tensor | undefined => (a && b ? a.mul(b) : (a ?? b));
const add = (u: Masked, v: Masked): Masked => ({ tensor: plus(u.tensor, v.tensor), live: both(u.live, v.live) });

function typedAs(node: Call, { tensor, live }: Masked): Term {
  return maskedTerm(node, { tensor: wrapped(tensor, node.type(0)), live });
}

/** Multiplying or dividing by a positive number keeps the places of −∞. */
function scaled(node: Call, u: Masked, factor: Tensor, apply: (u: Tensor, v: Tensor) => Tensor): Masked {
  const positive = u.live && node.positive(factor);
  if (positive && isPositive(positive.range)) return { tensor: apply(u.tensor, positive), live: u.live };
  return { tensor: apply(withInfinities(u), factor) };
}

function multiply(node: Call): Term {
  const [u, v] = maskedPair(node);
  const [first, second] = v.live ? [v, u] : [u, v];
  return typedAs(
    node,
    scaled(node, first, withInfinities(second), (a, b) => a.mul(b)),
  );
}

function quotient(node: Call): Term {
  const [u, v] = maskedPair(node);
  if (!isFloat(node.type(0))) return typedAs(node, { tensor: truncatedQuotient(u.tensor, v.tensor) });
  const divisor = node.divisor(withInfinities(v));
  const result = maskedTerm(node, scaled(node, u, divisor, divide));
  const atPole = (where: Tensor): Tensor => equal(divisor, 0).mul(where);
  if (isPositive(divisor.range)) return result;
  return { ...result, nan: () => atPole(equal(u.tensor, 0)), infinite: () => atPole(u.tensor.step()) };
}

function remainder(node: Call): Tensor {
  const [u, v, keepsSign] = [node.tensor(0), node.tensor(1), node.flag("fmod")];
  if (!isFloat(node.type(0))) {
    if (!keepsSign && isPositive(v.range)) return wholeRemainder(u, v).max(0);
    return u.sub((keepsSign ? truncatedQuotient(u, v) : floorQuotient(u, v)).mul(v));
  }
  const divisor = node.divisor(v);
  const ratio = node.bounded(divide(u, divisor));
  return u.sub((keepsSign ? truncate(ratio) : ratio.floor()).mul(divisor));
}

function fixedPower(node: Call, u: Tensor, exponent: number): Tensor {
  if (!Number.isInteger(exponent)) return power(node.positive(u), exponent);
  return power(exponent < 0 ? node.divisor(u) : u, exponent);
}

/** Each entry by its own whole exponent, which keeps a polynomial feature algebraic. */
function tabledPower(node: Call, u: Tensor, exponent: Tensor, distinct: readonly number[]): Tensor {
  return distinct.reduce((result, each) => equal(exponent, each).select(fixedPower(node, u, each), result), u);
}

/** exp(v·log |u|), with the sign that a whole exponent gives a negative base. */
function variablePower(node: Call, base: Tensor, v: Tensor): Tensor {
  const u = node.positive(base);
  if (isPositive(u.range)) return power(u, v);
  const sizeOf = (base: Tensor): Tensor => equal(u, 0).select(equal(v, 0), power(base, v));
  // The parity of a real exponent is not definable, so a negative base gives 0, under a `partial` condition that names it.
  if (!v.facts.finite) return sizeOf(u);
  const size = sizeOf(u.abs());
  return less(u, 0).mul(wholeRemainder(v.floor(), 2)).select(size.neg(), size);
}

function raised(node: Call, u: Tensor): Tensor {
  const distinct = [...new Set(node.fixedValues(1, EXPONENT))];
  const exponent = aligned(node, node.fixed(1, EXPONENT));
  if (distinct.length === 1)
    return fixedPower(node, u, distinct[0]!).broadcast(broadcastShapes(u.shape, exponent.shape));
  const isTable = distinct.length > 0 && distinct.length <= MOST_EXPONENTS && distinct.every(Number.isInteger);
  return isTable ? tabledPower(node, u, exponent, distinct) : variablePower(node, u, exponent);
}

function pow(node: Call): Term {
  const u = node.tensor(0);
  const result = raised(node, u);
  // The factor keeps exp(3·log 2), as evaluated, from being cut to 7.
  if (!isFloat(node.type(0))) return typedAs(node, { tensor: truncate(node.bounded(result).mul(1 + 2 ** -44)) });
  const hasPole = (peek(node, 1) ?? 0) < 0 && !isPositive(u.range);
  return { ...node.typed(result, node.type(0)), infinite: hasPole ? () => equal(u, 0) : undefined };
}

/** The maximum, which is −∞ only where both operands are. */
function greatest(u: Masked, v: Masked): Masked {
  const [a, b] = [u.live?.select(u.tensor, v.tensor) ?? u.tensor, v.live?.select(v.tensor, u.tensor) ?? v.tensor];
  return { tensor: a.max(b), live: u.live && v.live && u.live.max(v.live) };
}

const least = (u: Masked, v: Masked): Masked => ({ tensor: u.tensor.min(v.tensor), live: both(u.live, v.live) });

function variadic(combine: (u: Masked, v: Masked) => Masked, skips?: number): Lowering {
  return elementwise((node) => {
    const isSkipped = (index: number): boolean =>
      skips !== undefined &&
      peek(node, index) === skips &&
      node.number(index, settingOf("clip-bound", "a clip bound")) === skips;
    const operands = inputIndices(node).flatMap((index) => (isSkipped(index) ? [] : node.masked(index)));
    const { tensor, live } = operands.slice(1).reduce(combine, operands[0] ?? node.masked(0));
    return typedAs(node, {
      tensor: tensor.broadcast(broadcastShapes(...inputIndices(node).map((i) => node.shape(i)))),
      live,
    });
  });
}

function clip(node: Call): Tensor {
  const boundOf = (index: number, name: string, none: number): Tensor | number => {
    if (node.isBefore(11)) return node.coefficient(name, none);
    return node.has(index) ? node.scalar(index, heldAs("clip-bound", "a clip bound")) : none;
  };
  const [u, low, high] = [node.masked(0), boundOf(1, "min", -Infinity), boundOf(2, "max", Infinity)];
  const raised = low === -Infinity ? withInfinities(u) : greatest(u, { tensor: node.builder.lift(low) }).tensor;
  return high === Infinity ? raised : raised.min(high);
}

const rounding = (round: (u: Tensor) => Tensor): Lowering => unary((u, node) => round(node.bounded(u)));

export const arithmetic: OperatorTable = {
  Add: elementwise((node) => typedAs(node, add(...maskedPair(node)))),
  Sub: elementwise((node) => {
    const [u, v] = maskedPair(node);
    return typedAs(node, { tensor: u.tensor.sub(withInfinities(v)), live: u.live });
  }),
  Mul: elementwise(multiply),
  Div: elementwise(quotient),
  Mod: elementwise(remainder),
  Pow: elementwise(pow),
  Neg: unary((u, node) => wrapped(u.neg(), node.type(0))),
  Abs: unary((u) => u.abs()),
  Sign: unary((u) => u.gate("sign")),
  Reciprocal: elementwise((node) => {
    const u = node.divisor(node.tensor(0));
    return { ...node.typed(reciprocal(u), node.type(0)), infinite: () => equal(u, 0) };
  }),
  Sqrt: elementwise((node) => {
    const u = node.positive(node.tensor(0));
    return { ...node.typed(sqrt(u), node.type(0)), nan: () => less(u, 0) };
  }),
  Floor: rounding((u) => u.floor()),
  Ceil: rounding(ceil),
  Round: rounding(roundHalfEven),
  Sum: variadic(add),
  Max: variadic(greatest),
  Min: variadic(least, Infinity),
  Mean: elementwise((node) => {
    const operands = inputIndices(node).map((index) => node.tensor(index));
    return divide(
      operands.slice(1).reduce((sum, u) => sum.add(u), node.tensor(0)),
      operands.length,
    );
  }),
  Clip: (node) => (node.isEmpty(0) ? node.input(0) : clip(node)),
};
