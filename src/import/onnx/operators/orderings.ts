import { flipped, gatherElements, topIndices } from "../../../layers/indexing.js";
import { squeeze } from "../../../layers/shaping.js";
import { axisOf } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { Lowering, OperatorTable } from "../table.js";
import type { Term } from "../term.js";
import { belowAll, maskedTerm } from "./elementwise.js";

/** The first input, so that the entries that are wanted are the greatest. */
function keysOf(node: Call, axis: number, wantsGreatest: boolean): Tensor {
  const keys = belowAll(node.masked(0), axis);
  return wantsGreatest ? keys : keys.neg();
}

function argument(wantsGreatest: boolean): Lowering {
  return (node) => {
    const axis = axisOf(node.shape(0), node.int("axis", 0));
    const keys = keysOf(node, axis, wantsGreatest);
    const last = (): Tensor =>
      flipped(keys, axis)
        .argmax(axis)
        .neg()
        .add(keys.dim(axis) - 1);
    const index = node.flag("select_last_index") ? last() : keys.argmax(axis);
    return node.typed(node.flag("keepdims", true) ? index : squeeze(index, axis), "int64");
  };
}

function topK(node: Call): Term[] {
  // Unsorted results may come in any order, so sorted ones will do.
  node.ignore("sorted");
  const [axis, wantsGreatest] = [axisOf(node.shape(0), node.int("axis", -1)), node.flag("largest", true)];
  const k = node.isBefore(10) ? node.int("k") : node.number(1);
  const shape = node.shape(0).with(axis, k);
  if (k < 0 || k > node.shape(0)[axis]!) node.invalid(`it takes ${k} of ${node.shape(0)[axis]} entries`);
  if (shape.includes(0)) return [node.empty(shape), node.empty(shape, "int64")];
  const index = topIndices(keysOf(node, axis, wantsGreatest), k, axis);
  const { tensor, live } = node.masked(0);
  const taken = (u: Tensor): Tensor => gatherElements(u.broadcast(tensor.shape), index, axis);
  return [maskedTerm(node, { tensor: taken(tensor), live: live && taken(live) }), node.typed(index, "int64")];
}

export const orderings: OperatorTable = { ArgMax: argument(true), ArgMin: argument(false), TopK: topK };
