/** Holds fixed the single numbers that a side condition needs, and no more: a divisor, an epsilon, the π of sin(π·tanh x). */
import { isBounded, isNegative, isNonNegative, isPositive, type Range } from "../../../program/facts/range.js";
import type { Node } from "../../../program/node.js";
import { Tensor } from "../../../program/tensor.js";
import type { Leaf } from "./leaf.js";
import type { Leaves } from "./leaves.js";
import { heldAs } from "./role.js";

export interface Need {
  holds(range: Range): boolean;
  /** Whether the failure may come from this step. */
  blames(step: Node): boolean;
  /** Whether a number's sign alone can meet it. */
  isBySign: boolean;
  key: string;
  why: string;
}

const maySign = ({ facts }: Node): boolean => !isNonNegative(facts.range) || !facts.readsInput;

export const POSITIVE: Need = {
  holds: isPositive,
  blames: maySign,
  isBySign: true,
  key: "positive-argument",
  why: "a single number, such as a norm's epsilon, that keeps the argument of a root or a logarithm positive",
};
export const NON_NEGATIVE: Need = { ...POSITIVE, holds: isNonNegative };
export const NON_ZERO: Need = {
  holds: (range) => isPositive(range) || isNegative(range),
  blames: maySign,
  isBySign: true,
  key: "divisor",
  why: "a single number that keeps a divisor from 0",
};
export const BOUNDED: Need = {
  holds: isBounded,
  blames: ({ facts }) => !isBounded(facts.range),
  isBySign: false,
  key: "bounded-argument",
  why: "a single number in an argument that must be bounded",
};

const MOST_STEPS = 128;
const MOST_NUMBERS = 16;
const LEAST_FLOAT32 = 2 ** -149;

/** The steps to blame, nearest first. */
function suspectsOf(u: Tensor, need: Need): Node[] {
  const reached = new Set([u.node]);
  for (const step of reached) {
    for (const premise of step.premises) {
      if (reached.size < MOST_STEPS && premise.facts.readsParameter && need.blames(premise)) reached.add(premise);
    }
  }
  return [...reached];
}

/** u built again over the given steps, with some of them replaced. */
function rebuilt(u: Tensor, steps: readonly Node[], replacements: ReadonlyMap<Node, Tensor>): Tensor {
  const { builder } = u;
  const made = new Map(replacements);
  for (const step of steps.toSorted((a, b) => a.serial - b.serial)) {
    if (!step.premises.some((premise) => made.has(premise))) continue;
    const premises = step.premises.map((premise) => made.get(premise) ?? new Tensor(builder, premise));
    made.set(step, builder.emit(step.operation, premises, { label: step.label }));
  }
  return made.get(u.node) ?? u;
}

/** A recognised number is held fixed. Any other stays a parameter, on its own side of 0. */
function fixedOrSigned(number: Tensor, isRecognised: boolean): Tensor {
  const values = number.node.data!.values();
  if (isRecognised) return number.builder.constant(values, number.shape);
  const least = Math.min(LEAST_FLOAT32, Math.abs(values[0]!));
  return values[0]! > 0 ? number.max(least) : number.min(-least);
}

/** u with the fewest numbers held fixed that meet the need. Undefined if none do, unless `anyway` is set. */
export function withNumbersHeld(need: Need, u: Tensor, leaves: Leaves, anyway = false): Tensor | undefined {
  if (need.holds(u.range)) return u;
  const steps = suspectsOf(u, need);
  const leafOf = (step: Node): Leaf => leaves.singles.get(step)!;
  const role = heldAs(need.key, need.why);
  const isRecognised = (leaf: Leaf): boolean => leaves.fateOf(leaf, role).end === "recognised";
  const mayHold = (leaf?: Leaf): boolean => leaf?.isWeight === false && (need.isBySign || isRecognised(leaf));
  const numbers = steps.filter((step) => mayHold(leaves.singles.get(step))).slice(0, MOST_NUMBERS);
  const holding = (held: readonly Node[]): Tensor => {
    const replacements = held.map(
      (step) => [step, fixedOrSigned(new Tensor(u.builder, step), isRecognised(leafOf(step)))] as const,
    );
    return rebuilt(u, steps, new Map(replacements));
  };
  let held = numbers.slice(0, 1);
  let result = holding(held);
  if (!need.holds(result.range) && numbers.length > 1) {
    const suffices = (some: readonly Node[]): boolean => need.holds(holding(some).range);
    held = numbers;
    for (const number of suffices(numbers) ? numbers.toReversed() : []) {
      const others = held.filter((other) => other !== number);
      if (suffices(others)) held = others;
    }
    result = holding(held);
  }
  if (!need.holds(result.range) && !anyway) return undefined;
  for (const leaf of held.map(leafOf)) {
    if (isRecognised(leaf)) leaves.hold(leaf, role);
    else leaves.holdSign(leaf, role);
  }
  return result;
}

/** The sum of a stored variance and an epsilon, with the variance read as max(v, 0). Undefined if u is no such sum. */
export function withVarianceClipped(u: Tensor, leaves: Leaves): Tensor | undefined {
  const [variance, epsilon] = u.node.premises;
  const isSum = u.node.operation.op === "add" && variance!.operation.op === "parameter" && leaves.singles.has(epsilon!);
  if (!isSum || !((variance!.data?.extremes()[0] ?? 0) >= 0)) return undefined;
  return withNumbersHeld(
    POSITIVE,
    new Tensor(u.builder, variance!).max(0).add(new Tensor(u.builder, epsilon!)),
    leaves,
  );
}
