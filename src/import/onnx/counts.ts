/**
 * The masks of selections (selection.ts), and their counts. In a list of lengths, a selection's true count is written as
 * its number of candidates plus a fraction that tells which selection it is.
 */
import { storedValue } from "../../interpreter/stored.js";
import { isNonZero } from "../../layers/arithmetic.js";
import { isWithin } from "../../program/facts/range.js";
import type { Node } from "../../program/node.js";
import { sizeOf } from "../../program/shape.js";
import { Tensor } from "../../program/tensor.js";
import { MOST_RANK } from "./proto/tensor.js";
import type { Selection, Site, Term } from "./term.js";
import { onlyMoves } from "./traits.js";
import { isInteger } from "./types.js";

const MOST_SELECTIONS = 2 ** 18;

const premisesOf = ({ builder, node }: Tensor): Tensor[] =>
  node.premises.map((premise) => new Tensor(builder, premise));

function unshaped(u: Tensor): Tensor {
  let inner = u;
  while (inner.node.operation.op === "reshape") inner = premisesOf(inner)[0]!;
  return inner;
}

/** What u is a broadcast of, if that only repeats each entry in place. */
function repeatedIn(u: Tensor): Tensor | undefined {
  const [inner] = u.node.operation.op === "broadcast" ? premisesOf(u) : [];
  if (!inner) return undefined;
  const last = inner.shape.findLastIndex((length) => length > 1);
  return last < 0 || sizeOf(u.shape.slice(0, u.rank - inner.rank + last + 1)) === inner.size ? inner : undefined;
}

/** Gives equal selections the same mask, so that they can be told equal. */
export class Counts {
  private readonly counted: Tensor[] = [];
  private readonly byCondition = new Map<Node, Tensor>();
  private readonly repeats = new Map<Tensor, Map<number, Tensor>>();

  /** It has at least 2 candidates, so that its axis can be told from one of length 1. */
  maskOf(given: Tensor): Tensor {
    const condition = unshaped(given);
    const inner = repeatedIn(condition);
    if (inner) return this.repeated(this.maskOf(inner), condition.size / inner.size);
    if (!this.byCondition.has(condition.node)) {
      const flat = isNonZero(condition).reshape([-1]);
      this.byCondition.set(condition.node, flat.size > 1 ? flat : flat.mul(flat.builder.constant([1, 0])));
    }
    return this.byCondition.get(condition.node)!;
  }

  /** The mask of a selection of rows, once each row's `times` entries stand on the same axis. */
  repeated(valid: Tensor, times: number): Tensor {
    if (times === 1) return valid;
    const known = this.repeats.get(valid) ?? new Map<number, Tensor>();
    if (!known.has(times)) known.set(times, valid.reshape([-1, 1]).broadcast([valid.size, times]).reshape([-1]));
    this.repeats.set(valid, known);
    return known.get(times)!;
  }

  countOf(valid: Tensor): number {
    if (!this.counted.includes(valid)) this.counted.push(valid);
    return valid.size + (this.counted.indexOf(valid) + 1) / MOST_SELECTIONS;
  }

  /** The selections that a list of lengths names. */
  within(lengths: ArrayLike<number>): Selection[] {
    return Array.from(lengths).flatMap((length, axis) => {
      const valid = this.counted[(length % 1) * MOST_SELECTIONS - 1];
      return valid ? [{ axis, valid }] : [];
    });
  }

  /** The lengths in a tensor whose entries are fixed, or are sums of a selection's condition, as torch.export counts. */
  lengthsIn(given: Tensor): number[] | undefined {
    if (given.isStatic) return Array.from(storedValue(given).data);
    const u = unshaped(given);
    const [{ op }, premises] = [u.node.operation, premisesOf(u)];
    if (op === "concatenate" && u.rank === 1 && u.size <= MOST_RANK) {
      const parts = premises.map((part) => this.lengthsIn(part));
      return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
    }
    const condition = op === "sum" && u.size === 1 ? unshaped(premises[0]!) : undefined;
    const valid = condition && isWithin(condition.range, 0, 1) ? this.byCondition.get(condition.node) : undefined;
    return valid && [this.countOf(valid)];
  }
}

export function isCounted({ type, constant }: Term): boolean {
  return constant?.origin.followsInput === true && isInteger(type) && constant.known?.some((n) => n % 1 !== 0) === true;
}

/** Whether a node can be folded without mistaking a count for a number. Exporters compare lengths with −1. */
export function keepsCounts({ node, inputs }: Site): boolean {
  const isSafe = (index: number): boolean => {
    if (node.op === "Equal") return inputs[1 - index]?.constant?.known?.every((length) => length < 0) === true;
    return (onlyMoves(node) && (index === 0 || node.op === "Concat")) || node.op === "Where";
  };
  const isSmall = inputs.every((input) => !input || input.constant?.known !== undefined);
  return inputs.every((input, index) => !input || !isCounted(input) || (isSmall && isSafe(index)));
}
