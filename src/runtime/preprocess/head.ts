/** What a config.json says of how transformers runs its model. Both runtimes follow it, so that they agree. */
import type { Runner } from "../types.js";
import type { ModelConfig } from "./settings.js";

/** As transformers' classification pipelines read the logits. `ownLabels` is the width of an adapter's head. */
export function headOf(config: ModelConfig, ownLabels?: number): Pick<Runner, "task" | "link"> {
  const { problem_type: problem, id2label, architectures } = config;
  const labels = ownLabels ?? (id2label ? Object.keys(id2label).length : (config.num_labels ?? 2));
  if (problem === "regression") return { task: "regression" };
  if (problem === "multi_label_classification") return { task: "binary", link: "sigmoid" };
  const classifies = ownLabels !== undefined || (architectures?.[0]?.includes("Classification") ?? true);
  const link = classifies ? (labels === 1 ? "sigmoid" : "softmax") : undefined;
  return { task: labels === 1 && !problem ? "regression" : undefined, link };
}

/** These number their positions from one past the padding token's id, and so have fewer than they store. */
const SKIPS_POSITIONS =
  /^((xlm-)?roberta(-xl|-prelayernorm)?|camembert|data2vec-text|esm|ibert|layoutlmv3|lilt|longformer|luke|markuplm|mpnet|xmod)$/;

export interface Positions {
  first: number;
  /** How many tokens the model has positions for, if it says. */
  count?: number;
  /** Set if it only tells distances, so that it also takes longer texts. */
  areRelative: boolean;
}

export function positionsOf(config: ModelConfig = {}): Positions {
  const padId = typeof config.pad_token_id === "number" ? config.pad_token_id : 1;
  const first = SKIPS_POSITIONS.test(config.model_type ?? "") ? padId + 1 : 0;
  const count = (config.max_position_embeddings ?? config.n_positions ?? 0) - first;
  return { first, count: count > 0 ? count : undefined, areRelative: config.position_biased_input === false };
}
