/** Reads the trees in a node's attributes, as ai.onnx.ml 1 to 4 lay them out and as TreeEnsemble does. */
import { indices } from "../../../../program/shape.js";
import { isIndex } from "../../../trees/forest.js";
import type { Call } from "../../call.js";

/** In the order of their codes in TreeEnsemble. */
const MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ", "MEMBER"] as const;
export type Mode = (typeof MODES)[number];

export interface Branch {
  mode: Mode;
  feature: number;
  /** The threshold, or the members. */
  values: readonly number[];
  ifTrue: number;
  ifFalse: number;
  missingIsTrue: boolean;
}

/** What a leaf adds to each output that it names. */
export type Weights = readonly (readonly [output: number, weight: number])[];

export interface BranchTree {
  root: number;
  at(id: number): Branch | { weights: Weights };
}

type Precision = "float32" | "float64";

export interface Ensemble {
  trees: BranchTree[];
  nodes: number;
  threshold: Precision;
  weight: Precision;
}

/** Numbers that are a list of floats, or a tensor under the same name or with `_as_tensor` after it. */
export function realsOf(node: Call, name: string): { values: ArrayLike<number>; type: Precision } {
  const tensorName = node.op === "TreeEnsemble" ? name : `${name}_as_tensor`;
  const values = tensorName === name ? [] : node.peekFloats(name, []);
  if (values.length > 0 || !node.hasAttribute(tensorName)) return { values, type: "float32" };
  const { data, dataType } = node.tensorAttribute(tensorName);
  return { values: data.values(), type: dataType === "float64" ? "float64" : "float32" };
}

function demandEqualLengths(node: Call, stem: string, lists: readonly ArrayLike<unknown>[]): void {
  if (lists.some((list) => list.length !== lists[0]!.length)) node.invalid(`its ${stem}_* lists differ in length`);
}

/** The lists that both layouts have. */
function branchLists(
  node: Call,
  others: readonly ArrayLike<unknown>[],
): (at: number) => Omit<Branch, "mode" | "values"> {
  node.ignore("nodes_hitrates", "nodes_hitrates_as_tensor");
  const lists = ["featureids", "truenodeids", "falsenodeids"].map((name) => node.ints(`nodes_${name}`));
  demandEqualLengths(node, "nodes", [...lists, ...others]);
  const missing = node.ints("nodes_missing_value_tracks_true", []);
  return (at) => {
    const [feature, ifTrue, ifFalse] = lists.map((list) => list[at]) as [number, number, number];
    return { feature, ifTrue, ifFalse, missingIsTrue: missing[at] === 1 };
  };
}

/** For each tree, where each of its nodes stands in the lists. Its first node is its root. */
function placesOf(node: Call, trees: readonly number[], ids: readonly number[]): Map<number, Map<number, number>> {
  const places = new Map<number, Map<number, number>>();
  for (const [at, tree] of trees.entries()) {
    const own = places.get(tree) ?? new Map<number, number>();
    if (own.has(ids[at]!)) node.invalid(`tree ${tree} has node ${ids[at]} twice`);
    places.set(tree, own.set(ids[at]!, at));
  }
  return places;
}

/** `stem` starts the names of the leaves' attributes. */
export function listedEnsemble(node: Call, stem: "class" | "target"): Ensemble {
  const [treeIds, nodeIds, modes] = [
    node.ints("nodes_treeids"),
    node.ints("nodes_nodeids"),
    node.strings("nodes_modes"),
  ];
  const [thresholds, weights] = [realsOf(node, "nodes_values"), realsOf(node, `${stem}_weights`)];
  const branchAt = branchLists(node, [treeIds, nodeIds, modes, thresholds.values]);
  const places = placesOf(node, treeIds, nodeIds);
  const placeOf = (tree: number, id: number): number =>
    places.get(tree)?.get(id) ?? node.invalid(`tree ${tree} has no node ${id}`);
  const [leafTrees, leafIds, outputs] = ["treeids", "nodeids", "ids"].map((name) => node.ints(`${stem}_${name}`));
  demandEqualLengths(node, stem, [leafTrees!, leafIds!, outputs!, weights.values]);
  const leaves: [number, number][][] = modes.map(() => []);
  for (const [i, output] of outputs!.entries())
    leaves[placeOf(leafTrees![i]!, leafIds![i]!)]!.push([output, weights.values[i]!]);
  const nodeAt = (at: number): ReturnType<BranchTree["at"]> => {
    if (modes[at] === "LEAF") return { weights: leaves[at]! };
    const mode = MODES.find((known) => known !== "MEMBER" && `BRANCH_${known}` === modes[at]);
    if (!mode) node.unsupported(`a node's mode is ${JSON.stringify(modes[at])}`);
    return { ...branchAt(at), mode, values: [thresholds.values[at]!] };
  };
  const trees = [...places].map(([tree, own]) => ({
    root: own.keys().next().value!,
    at: (id: number) => nodeAt(placeOf(tree, id)),
  }));
  return { trees, nodes: modes.length, threshold: thresholds.type, weight: weights.type };
}

/** By node. The sets follow one another, each closed by a NaN. */
function memberSets(node: Call, modes: ArrayLike<number>): Map<number, number[]> {
  const sets: number[][] = [[]];
  for (const value of Array.from(realsOf(node, "membership_values").values)) {
    if (Number.isNaN(value)) sets.push([]);
    else sets.at(-1)!.push(value);
  }
  const members = indices(modes.length).filter((at) => MODES[modes[at]!] === "MEMBER");
  if (members.length > sets.length) node.invalid("its membership_values has too few sets");
  return new Map(members.map((at, index) => [at, sets[index]!]));
}

/** TreeEnsemble keeps branches and leaves apart. Here a leaf's id is the complement (~) of its place. */
export function indexedEnsemble(node: Call): Ensemble {
  const [thresholds, weights] = [realsOf(node, "nodes_splits"), realsOf(node, "leaf_weights")];
  const [trueLeaves, falseLeaves] = [node.ints("nodes_trueleafs"), node.ints("nodes_falseleafs")];
  const [modes, outputs] = [realsOf(node, "nodes_modes").values, node.ints("leaf_targetids")];
  const branchAt = branchLists(node, [trueLeaves, falseLeaves, modes, thresholds.values]);
  demandEqualLengths(node, "leaf", [outputs, weights.values]);
  const sets = memberSets(node, modes);
  const idOf = (place: number, isLeaf: boolean): number => {
    if (isIndex(place, isLeaf ? outputs.length : modes.length)) return isLeaf ? ~place : place;
    return node.invalid(`it has no ${isLeaf ? "leaf" : "node"} ${place}`);
  };
  const at: BranchTree["at"] = (id) => {
    if (id < 0) return { weights: [[outputs[~id]!, weights.values[~id]!]] };
    const branch = branchAt(id);
    const [ifTrue, ifFalse] = [idOf(branch.ifTrue, trueLeaves[id] !== 0), idOf(branch.ifFalse, falseLeaves[id] !== 0)];
    // This is how a tree of one leaf is written.
    if (ifTrue === ifFalse && ifTrue < 0) return at(ifTrue);
    const mode = MODES[modes[id]!] ?? node.unsupported(`a node's mode is ${modes[id]}`);
    return { ...branch, ifTrue, ifFalse, mode, values: sets.get(id) ?? [thresholds.values[id]!] };
  };
  const trees = node.ints("tree_roots").map((root) => ({ root: idOf(root, false), at }));
  return { trees, nodes: modes.length, threshold: thresholds.type, weight: weights.type };
}
