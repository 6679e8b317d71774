/** Turns ONNX's seven kinds of branch into a forest with one comparison, and routes the node's input through it. */
import { addEnds, end } from "../../../../program/facts/rounding.js";
import type { Tensor } from "../../../../program/tensor.js";
import { type Forest, gatherForest, type Split, type TreeNode } from "../../../trees/forest.js";
import { type Dialect, routeRows } from "../../../trees/routing.js";
import type { Call } from "../../call.js";
import { missingIn } from "./missing.js";
import { absorbScaling } from "./scaling.js";
import type { Branch, BranchTree, Ensemble, Weights } from "./tree-nodes.js";

export interface Leaf {
  tree: number;
  weights: Weights;
}

export type OnnxForest = Forest<Leaf> & Pick<Dialect, "comparison" | "threshold">;

/** GTE, GT and NEQ are LT, LEQ and EQ with the children swapped. NaN is unequal to everything. */
function splitOf({ mode, feature, ifTrue, ifFalse, missingIsTrue }: Branch, test: Split["test"]): Split {
  const isSwapped = mode === "GTE" || mode === "GT" || mode === "NEQ";
  if (!isSwapped) return { feature, test, yes: ifTrue, no: ifFalse, missingPasses: missingIsTrue };
  return { feature, test, yes: ifFalse, no: ifTrue, missingPasses: mode !== "NEQ" && !missingIsTrue };
}

const nextDown = (value: number): number => addEnds(end(value), end(-Number.MIN_VALUE), -1).at;

class SplitReader {
  /** For each numeric split, in the order read, whether it is strict. */
  readonly strict: boolean[] = [];
  private folded = 0;

  constructor(
    private readonly node: Call,
    private readonly nodes: number,
  ) {}

  read(tree: BranchTree, index: number, id: number): TreeNode<Leaf> {
    const branch = tree.at(id);
    if ("weights" in branch) return { leaf: { tree: index, weights: branch.weights } };
    if (["EQ", "NEQ", "MEMBER"].includes(branch.mode)) {
      const whole = this.withAlternatives(tree, branch);
      return splitOf(whole, whole.values);
    }
    this.strict.push(branch.mode === "LT" || branch.mode === "GTE");
    return splitOf(branch, branch.values[0]!);
  }

  /** Converters write a set of categories as a run of EQ nodes that share their true child. */
  private withAlternatives(tree: BranchTree, first: Branch): Branch {
    if (first.mode !== "EQ") return first;
    const whole = { ...first, values: [...first.values] };
    for (;;) {
      const next = tree.at(whole.ifFalse);
      if ("weights" in next || next.mode !== "EQ") return whole;
      if (next.feature !== first.feature || next.ifTrue !== first.ifTrue) return whole;
      if (++this.folded > this.nodes) this.node.invalid("its nodes form a cycle, or many parents share them");
      whole.values.push(next.values[0]!);
      whole.ifFalse = next.ifFalse;
      whole.missingIsTrue ||= next.missingIsTrue;
    }
  }
}

export function forestOf(node: Call, { trees, nodes, threshold }: Ensemble, features: number): OnnxForest {
  const reader = new SplitReader(node, nodes);
  const stored = trees.map((tree, index) => ({ root: tree.root, node: (id: number) => reader.read(tree, index, id) }));
  const forest = gatherForest(stored, { at: node.name, features, nodes });
  const { strict } = reader;
  if (strict.every((isStrict) => isStrict === strict[0])) {
    return { ...forest, threshold, comparison: strict[0] ? "<" : "<=" };
  }
  // x < t is x ≤ the binary64 number below t.
  const numeric = forest.splits.filter((split) => typeof split.test === "number");
  for (const [index, split] of numeric.entries()) if (strict[index]) split.test = nextDown(split.test as number);
  return { ...forest, threshold: "float64", comparison: "<=" };
}

function demandCodes(node: Call, { splits }: Forest, isScaled: (feature: number) => boolean): void {
  for (const { feature, test } of splits) {
    if (typeof test === "number") continue;
    const stray = test.find((code) => !Number.isInteger(code) || code < 0);
    if (stray !== undefined)
      node.unsupported(`it tests for equality with ${stray}, which is no category code (0, 1, …)`);
    if (isScaled(feature)) node.unsupported(`it tests feature ${feature} for equality after scaling or imputing it`);
  }
}

/** The leaf that each of the rows reaches in each tree. */
export function routeInput(node: Call, forest: OnnxForest, rows: Tensor): Tensor {
  const { values, stepsOf, scaler } = absorbScaling(node.draft, rows);
  demandCodes(node, forest, (feature) => stepsOf(feature).length > 0);
  const round = node.type(0) === "float64" ? Number : Math.fround;
  const dialect: Dialect = {
    comparison: forest.comparison,
    threshold: forest.threshold,
    read: (value, feature) => stepsOf(feature).reduce((scaled, step) => round(step(scaled)), round(value)),
    code: (value) => value,
  };
  const plan = { prefix: `${node.name}.`, dialect, categorical: new Map(), scaler };
  return routeRows(node.draft, forest, { values, missing: missingIn(node, values) }, plan);
}
