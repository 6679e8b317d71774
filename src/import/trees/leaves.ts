/** Leaf values as parameters, and their sum over the trees. */
import { refuse } from "../../base/errors.js";
import { grouped, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import type { ElementType } from "../../program/element-type.js";
import { indices, type Shape, sizeOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { dataOf } from "../../program/value.js";
import { damaged, type Forest, isIndex } from "./forest.js";

const MOST_OUTPUTS = 2 ** 16;
const MOST_LEAF_VALUES = 2 ** 27;

export function checkOutputs(at: string, outputs: number): void {
  if (!isIndex(outputs - 1, MOST_OUTPUTS)) {
    refuse("limit", `${quoted(at)} has ${outputs} outputs, and from 1 to ${grouped(MOST_OUTPUTS)} are read.`, at);
  }
}

/** A parameter that the file gives as a list of numbers. */
export function listedWeight(
  draft: Draft,
  stored: { name: string; type: ElementType; shape?: Shape },
  values: ArrayLike<number>,
  why?: string,
): Tensor {
  const data = dataOf(values);
  if (!data.extremes().every(Number.isFinite)) {
    refuse("unsupported", `${quoted(stored.name)} holds NaN or an infinity, which is no real number.`, stored.name);
  }
  return draft.weight({ ...stored, shape: stored.shape ?? [values.length], data }, why);
}

export interface LeafTable<Leaf> {
  name: string;
  type: ElementType;
  width: number;
  /** Writes a leaf's values into its row, which starts as zeros. */
  fill(row: Float64Array, leaf: Leaf): void;
}

/** A parameter of shape [leaves, width], to be gathered by a routing. */
export function leafTable<Leaf>(draft: Draft, { at, leaves }: Forest<Leaf>, table: LeafTable<Leaf>): Tensor {
  const { name, type, width } = table;
  const shape = [leaves.length, width];
  if (sizeOf(shape) > MOST_LEAF_VALUES) {
    const message = `${quoted(at)} has ${grouped(leaves.length)} leaves of ${grouped(width)} values, and at most ${grouped(MOST_LEAF_VALUES)} values are read.`;
    refuse("limit", message, at);
  }
  const values = new Float64Array(sizeOf(shape));
  for (const [index, leaf] of leaves.entries()) table.fill(values.subarray(index * width, (index + 1) * width), leaf);
  return listedWeight(draft, { name, type, shape }, values, "each leaf is a trained value");
}

/** Which output each tree adds to. */
export interface Assignment {
  outputs: number;
  /** The trees in the order in which to route them. */
  order: readonly number[];
  /** Each tree's output, where the outputs have unequal numbers of trees. */
  uneven?: readonly number[];
}

export function checkTargets(at: string, targets: readonly number[], outputs: number): void {
  for (const [tree, target] of targets.entries())
    if (!isIndex(target, outputs)) damaged(at, `tree ${tree} adds to output ${target}, and there are ${outputs}`);
}

/**
 * Trees are interchangeable. So if all outputs have equally many, sorting them by output makes the assignment follow
 * from the number of trees. Any other assignment is a parameter.
 */
export function assignTrees(at: string, targets: readonly number[], outputs: number): Assignment {
  checkTargets(at, targets, outputs);
  const counts = new Uint32Array(outputs);
  for (const target of targets) counts[target]!++;
  const order = indices(targets.length);
  if (counts.some((count) => count !== counts[0])) return { outputs, order, uneven: targets };
  return { outputs, order: order.sort((a, b) => targets[a]! - targets[b]!) };
}

/** The forest with its trees in the assignment's order. */
export function inOrder<Leaf>(forest: Forest<Leaf>, { order }: Assignment): Forest<Leaf> {
  return { ...forest, roots: order.map((tree) => forest.roots[tree]!) };
}

/** Sums scores of shape [rows, trees, 1] into their trees' outputs: [rows, outputs]. */
export function sumByOutput(draft: Draft, prefix: string, scores: Tensor, { outputs, uneven }: Assignment): Tensor {
  const rows = scores.dim(0);
  if (!uneven) return scores.reshape([rows, outputs, -1]).sum(2).reshape([rows, outputs]);
  const stored = { name: `${prefix}tree_outputs`, type: `choice:${outputs}` } as const;
  const targets = listedWeight(draft, stored, uneven, "the outputs have unequal numbers of trees");
  return scores.reshape([rows, -1]).transpose([1, 0]).scatterAdd(targets, outputs).transpose([1, 0]);
}

/** Sums scores of shape [rows, trees, outputs] over the trees. */
export const sumOfTrees = (scores: Tensor): Tensor => scores.sum(1).reshape([scores.dim(0), -1]);
