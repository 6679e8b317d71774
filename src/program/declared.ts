/**
 * Values that shaped a program's steps without being read by any. The checker lists a `frozen` condition only for a leaf
 * of the program, and an audit compares only what reaches an output, so such a value is tied in by adding 0 times it.
 */
import { Tensor } from "./tensor.js";

/** u again, but now reading the given frozen leaves. */
export function tiedTo(u: Tensor, leaves: readonly Tensor[]): Tensor {
  const firsts = leaves.map((leaf) => leaf.reshape([-1]).slice(0, 0, 1));
  return u.add(u.builder.concatenate(firsts, 0).step().sum(0).reshape([]).mul(0));
}

const HEAD = ["call", "reshape", "transpose", "argmax"];
const MOST_HEAD_STEPS = 8;

/** The same for an output. It ties them in before a closing softmax or sigmoid, which a classifier's bound can drop. */
export function tiedBeforeHead(output: Tensor, leaves: readonly Tensor[], depth = 0): Tensor {
  const { builder, node } = output;
  if (depth === MOST_HEAD_STEPS || node.premises.length !== 1 || !HEAD.includes(node.operation.op))
    return tiedTo(output, leaves);
  const inner = tiedBeforeHead(new Tensor(builder, node.premises[0]!), leaves, depth + 1);
  return builder.emit(node.operation, [inner], { label: node.label });
}
