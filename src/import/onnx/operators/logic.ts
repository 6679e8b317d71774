import { atLeast, atMost, equal, greater, less, not, unequal } from "../../../layers/arithmetic.js";
import { squeeze, unsqueeze } from "../../../layers/shaping.js";
import { broadcastShapes, indices } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import { heldAs, settingOf } from "../roles/role.js";
import type { Lowering, OperatorTable } from "../table.js";
import type { Masked, Term } from "../term.js";
import { aligned, elementwise, filled, maskedPair, maskedTerm, peek, unary, wrapped } from "./elementwise.js";

type Binary = (u: Tensor, v: Tensor) => Tensor;

const truth = (f: (node: Call) => Tensor): Lowering => elementwise((node) => node.typed(f(node), "bool"), "bool");
const connective = (f: Binary): Lowering => truth((node) => f(node.tensor(0), aligned(node, node.tensor(1))));

/** Where an operand is −∞, the answer comes from comparing the two `live` masks, in which −∞ is 0 and a number is 1. */
function compared(node: Call, f: Binary): Tensor {
  if (Math.abs(peek(node, 1) ?? 0) === Infinity) return comparedWithInfinity(node, f);
  const [u, v] = maskedPair(node);
  const answer = f(u.tensor, v.tensor);
  if (!u.live && !v.live) return answer;
  const [a, b] = [node.builder.lift(u.live ?? 1), node.builder.lift(v.live ?? 1)];
  return a.mul(b).select(answer, f(a, b));
}

/** Over the reals nothing is infinite, but for a mask's −∞ and the poles of the operator just before. */
function isInfinite(node: Call, sign: number): Tensor {
  const [{ tensor, live }, term] = [node.masked(0), node.input(0)];
  const flaw = sign > 0 ? term.infinite?.() : live ? not(live) : term.minusInfinite?.();
  const otherwise = term.constant ? greater(tensor.mul(sign), Number.MAX_VALUE) : node.builder.lift(0);
  return (flaw ?? otherwise).broadcast(tensor.shape);
}

function comparedWithInfinity(node: Call, f: Binary): Tensor {
  const sign = Math.sign(node.number(1, settingOf("infinity-sign", "the infinity that a test looks for")));
  const zero = filled(node, 0, node.shape(1));
  return isInfinite(node, sign).select(f(zero, zero), f(zero, zero.add(sign)));
}

export function chosen(condition: Tensor, u: Masked, v: Masked): Masked {
  const live = (u.live || v.live) && condition.select(u.live ?? 1, v.live ?? 1);
  return { tensor: condition.select(u.tensor, v.tensor), live };
}

/** Where(IsNaN(p), 0, p) after a softmax changes nothing: the masked softmax is 0 on an empty row already. */
function isSoftmaxGuard(node: Call): boolean {
  const [test, { producer, tensor }] = [node.producer(0), node.input(2)];
  const isGuard = test?.op === "IsNaN" && tensor !== undefined && test.input(0).tensor === tensor;
  return isGuard && producer?.node.op === "Softmax" && node.shape(1).length <= tensor.rank && peek(node, 1) === 0;
}

function where(node: Call): Term {
  if (isSoftmaxGuard(node) && node.scalar(1, heldAs("mask", "a mask")) === 0)
    return { ...node.input(2), nan: undefined };
  return maskedTerm(node, chosen(node.mask(0), node.masked(1), node.masked(2)), node.type(1));
}

const widthOf = (node: Call): number => Number(node.type(0).replace(/^u?int/, "")) || node.invalid("it needs integers");
const powersOfTwo = (node: Call, sign: number): Tensor =>
  node.builder.constant(indices(widthOf(node)).map((bit) => 2 ** (sign * bit)));

/** Bit by bit, in two's complement. A negative number is −1 less its 0 bits, which keeps small ones exact in binary64. */
function bitwise(f: Binary): Lowering {
  return elementwise((node) => {
    const bitsOf = (u: Tensor): Tensor => {
      const above = unsqueeze(u, -1).mul(powersOfTwo(node, -1)).floor();
      return above.sub(above.mul(0.5).floor().mul(2));
    };
    const [u, v] = [node.tensor(0), node.tensor(1)];
    const isNegative = f(less(u, 0), less(v, 0));
    const weighted = f(bitsOf(u), bitsOf(v)).sub(unsqueeze(isNegative, -1)).mul(powersOfTwo(node, 1));
    return squeeze(weighted.sum(-1), -1).sub(isNegative);
  });
}

function bitShift(node: Call): Tensor {
  const [u, count] = [node.tensor(0), node.tensor(1)];
  const isLeft = node.choice("direction", ["LEFT", "RIGHT"]) === "LEFT";
  const moved = u.mul(powersOfTwo(node, isLeft ? 1 : -1).gather(count)).floor();
  return less(count, widthOf(node)).select(wrapped(moved, node.type(0)), isLeft ? 0 : less(u, 0).neg());
}

const and: Binary = (u, v) => u.mul(v);
const or: Binary = (u, v) => u.max(v);

export const logic: OperatorTable = {
  And: connective(and),
  Or: connective(or),
  Xor: connective(unequal),
  Not: truth((node) => not(node.tensor(0))),
  Equal: truth((node) => compared(node, equal)),
  Greater: truth((node) => compared(node, greater)),
  GreaterOrEqual: truth((node) => compared(node, atLeast)),
  Less: truth((node) => compared(node, less)),
  LessOrEqual: truth((node) => compared(node, atMost)),
  IsNaN: truth((node) =>
    (node.missing(0) ?? node.input(0).nan?.() ?? node.builder.lift(0)).broadcast(node.masked(0).tensor.shape),
  ),
  IsInf: truth((node) => {
    const signs = [
      node.flag("detect_positive", true) ? [1] : [],
      node.flag("detect_negative", true) ? [-1] : [],
    ].flat();
    return signs.reduce((any, sign) => any.max(isInfinite(node, sign)), filled(node, 0, node.shape(0)));
  }),
  Where: (node) => {
    const shape = broadcastShapes(node.shape(0), node.shape(1), node.shape(2));
    return shape.includes(0) ? node.empty(shape, node.type(1)) : where(node);
  },
  BitwiseAnd: bitwise(and),
  BitwiseOr: bitwise(or),
  BitwiseXor: bitwise(unequal),
  BitwiseNot: unary((u, node) => {
    const allOnes = node.type(0).startsWith("u") ? 2 ** widthOf(node) - 1 : -1;
    return u.neg().add(allOnes);
  }),
  BitShift: elementwise(bitShift),
};
