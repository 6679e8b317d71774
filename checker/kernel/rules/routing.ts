/** The leaf that each tree of a forest reaches (docs/reference/theory.md, sections 4 and 6). */

import { refuse } from "../../base/rejection.js";
import type { Routing } from "../../format/types.js";
import type { Forest } from "../analysis.js";
import { ceilLg, larger } from "../exact.js";
import { demandFinite, derive, highestDegree, type Rule } from "../facts.js";
import { limit } from "../limits.js";
import { integers } from "../range.js";
import { sameShape, showShape } from "../shape.js";
import { valueType } from "../value-types.js";

function atLeast(least: number, value: number, what: string): bigint {
  if (value < least) refuse(`${what} must be at least ${least}`);
  return BigInt(value);
}

function splitsOf({ depth, splits }: Routing, trees: bigint): Pick<Forest, "splits" | "shapeBits"> {
  if ((depth === undefined) === (splits === undefined)) refuse("it must have exactly one of depth and splits");
  if (depth === undefined) {
    const count = atLeast(0, splits!, "splits");
    return { splits: count, shapeBits: 2n * count + trees };
  }
  limit("treeDepth", depth);
  return { splits: trees * ((1n << atLeast(1, depth, "depth")) - 1n), shapeBits: 0n };
}

function subsetsOf(categories: number): bigint {
  limit("categories", categories);
  return 1n << atLeast(1, categories, "a number of categories");
}

const mostCategories = ({ categories }: Routing): number => categories.reduce((a, b) => Math.max(a, b), 0);

/** A file shows only the categories that training met. Counting each feature at the most leaves one size to pay for. */
function subsetsInAll(step: Routing): bigint {
  // In rising order, so that each sum is no longer than its last term.
  const sum = step.categories.toSorted((a, b) => a - b).reduce((total, count) => total + subsetsOf(count), 0n);
  return step.splits === undefined ? sum : BigInt(step.categories.length) << BigInt(mostCategories(step));
}

/** What δ is divided by for the sizes that came from the data. Over all sizes, the reciprocals sum to 1. */
export function sizesDivisor(step: Routing, { splits: V }: Forest): bigint {
  const [T, c] = [BigInt(step.trees), BigInt(mostCategories(step))];
  return (V + 1n) * (V + 2n) * T * (T + 1n) * larger(1n, c * (c + 1n));
}

export const route: Rule<"route"> = (step, premises) => {
  const trees = atLeast(1, step.trees, "trees");
  const forest: Forest = {
    ...splitsOf(step, trees),
    // With a mask, a split also learns the side that missing values take.
    sides: BigInt(premises.length),
    numeric: atLeast(0, step.numeric, "numeric"),
    subsets: subsetsInAll(step),
  };
  const vector = [step.numeric + step.categories.length];
  for (const { shape } of premises) {
    if (!sameShape(shape, vector)) refuse(`it reads one vector ${showShape(vector)}, and not ${showShape(shape)}`);
  }
  for (const mask of premises.slice(1)) demandFinite(mask, "the mask");
  if (highestDegree(premises) > 0n) refuse("its premises must have degree 0");
  const range = integers(0n, forest.splits + trees - 1n);
  const facts = derive(step.op, premises, { shape: [step.trees], range, degree: 0n, finite: true });
  // The exception to "degree 0 is free".
  return { ...facts, level: facts.level + 1, cost: { kind: "routing", forest } };
};

/** What a routing adds to the model as stored. */
export function storedForest(step: Routing, forest: Forest): { parameters: bigint; bits: bigint } {
  const threshold = valueType(step.threshold);
  if (threshold.values !== undefined) refuse("the threshold's type must be real");
  const feature = ceilLg(forest.numeric + BigInt(step.categories.length));
  const categorySet = BigInt(mostCategories(step));
  const bits = forest.shapeBits + forest.splits * (feature + threshold.bits + ceilLg(forest.sides) + categorySet);
  if (!step.scaler) return { parameters: forest.splits, bits };
  const size = atLeast(1, step.scaler.size, "a scaler's size");
  return { parameters: forest.splits + size, bits: bits + size * valueType(step.scaler.type).bits };
}
