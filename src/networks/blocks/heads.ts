/** The heads that families share. Their paths are from the root of the model. */
import { oneOf, SafeInteger } from "../../base/codecs.js";
import { unequal } from "../../layers/arithmetic.js";
import { pick, squeeze } from "../../layers/shaping.js";
import type { Declared, Output } from "../../model/importer.js";
import type { Tensor } from "../../program/tensor.js";
import { type Config, Size } from "../config.js";
import type { Head, Network } from "../family.js";
import { type Block, dense, sequence } from "./core.js";
import type { LinearOptions } from "./module.js";

export const features = (name: string, tensor: Tensor): Output => ({ name, tensor, floating: true });
export const scores = (name: string, tensor: Tensor): Output => ({ name, tensor, floating: true, scores: true });

export const firstToken: Block = (_, x) => pick(x, 1, 0);

/** The mean over positions. */
export const meanToken: Block = (_, x) => squeeze(x.mean(1), 1);

export const bare: Head = (_, { hidden }) => ({ outputs: [features("last_hidden_state", hidden)] });

/** The body's last hidden state, and what a pooler that has no tensors makes of it. */
export const summarised =
  (pool: Block): Head =>
  ({ body }, { hidden }) => ({
    outputs: [features("last_hidden_state", hidden), features("pooler_output", pool(body, hidden))],
  });

/** A head that starts with more blocks. */
export const after =
  (blocks: (model: Network) => Block, head: Head): Head =>
  (model, encoded) =>
    head(model, { ...encoded, hidden: blocks(model)(model.root, encoded.hidden) });

/** A checkpoint may have been saved without its pooler. */
export const pooled =
  (pooler: (model: Network) => Block): Head =>
  (model, encoded) => {
    const { outputs } = bare(model, encoded);
    if (model.body.lacks("pooler.dense.weight") && model.body.lacks("pooler.dense.bias")) return { outputs };
    return { outputs: [...outputs, features("pooler_output", pooler(model)(model.body, encoded.hidden))] };
  };

/** Logits over the vocabulary at every position. */
export const languageModel =
  (logits: (model: Network) => Block): Head =>
  (model, { hidden }) => ({
    outputs: [scores("logits", logits(model)(model.root, hidden))],
    declared: { task: "multiclass" },
  });

export const toVocabulary = ({ config, family }: Network, options?: LinearOptions): Block =>
  dense(family.vocabulary!.output, config.size("vocab_size"), options);

export function labelCountOf(config: Config, usual = 2): number {
  return config.optional("num_labels", Size) ?? (Object.keys(config.fieldsOf("id2label")).length || usual);
}

/** The layer that gives one score a label. */
export function toLabels(
  { config, root }: Network,
  path: string,
  options: LinearOptions & { usualLabels?: number } = {},
): Block {
  return dense(path, root.weights.labels?.(path) ?? labelCountOf(config, options.usualLabels), options);
}

const PROBLEMS = {
  regression: "regression",
  single_label_classification: "multiclass",
  multi_label_classification: "binary",
} as const;

const ProblemType = oneOf(...(Object.keys(PROBLEMS) as (keyof typeof PROBLEMS)[]));

/** One set of scores for the whole example. */
export const classifier =
  (logits: (model: Network, ids: Tensor) => Block): Head =>
  (model, { hidden, input }) => {
    const problem = model.config.optional("problem_type", ProblemType);
    const declared: Declared | undefined = problem && { task: PROBLEMS[problem] };
    return { outputs: [scores("logits", logits(model, input)(model.root, hidden))], declared };
  };

function lastToken({ config }: Network, ids: Tensor): Block {
  const padding = config.optional("pad_token_id", SafeInteger);
  if (padding === undefined) return (_, x) => pick(x, 1, x.dim(1) - 1);
  const last = ids.builder.iota(ids.dim(1)).mul(unequal(ids, padding)).reduceMax(-1);
  return (_, x) => x.gather(last.reshape([]), 1);
}

/** A decoder scores the last token that is not padding. */
export const lastTokenClassifier: Head = classifier((model, ids) =>
  sequence(lastToken(model, ids), toLabels(model, "score", { bias: false })),
);

/** One set of scores a token. */
export const tagger =
  (path: string): Head =>
  (model, { hidden }) => {
    const bias = path !== "score" || model.config.flag("token_classification_bias");
    return { outputs: [scores("logits", toLabels(model, path, { bias })(model.root, hidden))] };
  };

/** Where the answer starts and ends, each as a score a token. */
export const answersAt =
  (path: string): Head =>
  ({ root }, { hidden }) => {
    const both = root.at(path).linear(hidden, 2);
    return { outputs: [scores("start_logits", pick(both, -1, 0)), scores("end_logits", pick(both, -1, 1))] };
  };

export const answers: Head = answersAt("qa_outputs");
