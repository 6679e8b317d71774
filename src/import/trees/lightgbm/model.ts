/** A LightGBM model as its library loads it. The importer and the runtime both start from this. */
import { refuse } from "../../../base/errors.js";
import { peekText, readText } from "../../../base/json.js";
import { quoted } from "../../../base/wording.js";
import type { Entry } from "../../../model/importer.js";
import type { Objective } from "../booster.js";
import { type Forest, gatherForest } from "../forest.js";
import { checkOutputs } from "../leaves.js";
import type { Dialect } from "../routing.js";
import { type ModelText, splitBlocks } from "./text.js";
import { type Leaf, readTree, type Tree } from "./tree.js";

export interface LightgbmModel {
  text: ModelText;
  outputs: number;
  objective: Objective;
  forest: Forest<Leaf>;
  /** The output that each tree adds to. */
  targets: number[];
  /** Whether numeric splits take zero for missing. */
  isZeroMissing: boolean;
  /** For a random forest: its rounds, by which the sum is divided. */
  averagedOver?: number;
}

/** LightGBM reads anything this small as 0. */
export const ZERO = Math.fround(1e-35);

export const LIGHTGBM: Dialect = {
  comparison: "<=",
  threshold: "float64",
  read: (value) => (Math.abs(value) <= ZERO ? 0 : value),
  code: Math.trunc,
};

const OBJECTIVES: readonly (readonly [RegExp, Omit<Objective, "name">])[] = [
  [/^(binary|cross_entropy|xentropy)( |$)/, { task: "binary" }],
  [/^multiclass(ova)?( |$)/, { task: "multiclass" }],
  [/^(regression(_l1|_l2)?|huber|fair|quantile|mape)$/, { task: "regression" }],
  [
    / sqrt$|^(poisson|gamma|tweedie|lambdarank|rank_xendcg|cross_entropy_lambda|xentlambda)$/,
    { task: "regression", isIndirect: true },
  ],
];

export const isText = ({ head }: Entry): boolean => /^\s*tree\s+(version|num_class)=/.test(peekText(head));

function readBlocks(entry: Entry): ModelText {
  const at = entry.file!.name;
  if (!isText(entry)) {
    const message = `${quoted(at)} is LightGBM's JSON dump, which LightGBM can't load either. Save the booster with save_model("model.txt").`;
    refuse("unsupported", message, at);
  }
  const model = splitBlocks(readText(entry.file!), at);
  const version = model.header.fields.get("version") ?? "v1";
  if (!/^v[234]$/.test(version)) {
    const message = `${quoted(at)} is LightGBM's model text ${quoted(version.slice(0, 20))}, and only v2 to v4 are read.`;
    refuse("unsupported", message, at);
  }
  return model;
}

/** A split that takes nothing for missing treats zero and a missing value alike anyway. */
function takesZeroForMissing(trees: readonly Tree[], { rest }: ModelText, at: string): boolean {
  const types = new Set(trees.flatMap((tree) => tree.missingTypes));
  if (types.has("zero") && types.has("nan")) {
    const message = `${quoted(at)} takes zero for missing in some splits and not in others. Train it with one setting of zero_as_missing.`;
    refuse("unsupported", message, at);
  }
  return types.has("zero") || (!types.has("nan") && rest.includes("[zero_as_missing: 1]"));
}

export function readLightgbm(entry: Entry): LightgbmModel {
  const at = entry.file!.name;
  const text = readBlocks(entry);
  const { header } = text;
  const features = header.natural("max_feature_idx") + 1;
  const outputs = header.natural(header.fields.has("num_tree_per_iteration") ? "num_tree_per_iteration" : "num_class");
  checkOutputs(at, outputs);
  const name = header.fields.get("objective")?.trim() ?? "custom";
  const classes = [
    header.fields.get("num_class"),
    ...[...name.matchAll(/ num_class:(\S*)/g)].map(([, count]) => count),
  ];
  if (classes.some((count) => count !== undefined && Number(count) !== outputs))
    header.fail(`has ${outputs} trees a round, and another number of classes`);
  const trees = text.trees.map((block) => readTree(block, features));
  if (trees.length % outputs !== 0) header.fail(`asks for ${outputs} trees a round, and there are ${trees.length}`);
  const nodes = trees.reduce((sum, tree) => sum + tree.splits, 0);
  return {
    text,
    outputs,
    objective: { name, ...OBJECTIVES.find(([pattern]) => pattern.test(name))?.[1] },
    forest: gatherForest(trees, { at, features, nodes }),
    targets: trees.map((_, tree) => tree % outputs),
    isZeroMissing: takesZeroForMissing(trees, text, at),
    ...(header.fields.has("average_output") && { averagedOver: trees.length / outputs }),
  };
}
