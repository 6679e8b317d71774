/** The stacks of the original Transformer, under the names that BART, Whisper, TrOCR and DETR share. */
import { SafeInteger } from "../../base/codecs.js";
import { equal } from "../../layers/arithmetic.js";
import type { Tensor } from "../../program/tensor.js";
import type { Config, Conventions } from "../config.js";
import type { Head } from "../family.js";
import { activation, gate } from "./activations.js";
import { evenHeads, multiHead, type Sources, separate } from "./attention.js";
import { type Block, dense, layerCountOf, layerNorm, layers, residual, sequence } from "./core.js";
import { mlp } from "./feed-forward.js";
import { classifier, toLabels } from "./heads.js";

export const ENCODER_SYNONYMS: Conventions["synonyms"] = {
  d_model: "hidden_size",
  encoder_layers: "num_hidden_layers",
  encoder_attention_heads: "num_attention_heads",
};

export interface Stack {
  /** Whether each norm comes before its block, in place of after the residual sum. */
  normsFirst?: boolean;
  self?: Sources & { mask?: Tensor };
  /** A decoder's attention to its encoder. */
  cross?: Sources & { mask?: Tensor; memory: Tensor };
  /** Applied after each layer. */
  after?: readonly Block[];
}

/** Each layer is self-attention, cross-attention if there is a memory, and an MLP. */
export function stackOf(
  config: Config,
  side: "encoder" | "decoder",
  { normsFirst, self = {}, cross, after = [] }: Stack,
): Block {
  const width = config.size("d_model");
  const heads = evenHeads(config, `${side}_attention_heads`, width);
  const sublayer = (norm: string, block: Block): Block =>
    normsFirst ? residual(layerNorm(norm), block) : sequence(residual(block), layerNorm(norm));
  const attend = (path: string, { mask, ...sources }: NonNullable<Stack["self"]>): Block => {
    const project = separate(["q_proj", "k_proj", "v_proj"], sources);
    return sublayer(`${path}_layer_norm`, multiHead(path, { heads, project, mask, output: dense("out_proj", width) }));
  };
  const feedForward = { width: config.size(`${side}_ffn_dim`), activate: activation(config, "activation_function") };
  const layer = sequence(
    attend("self_attn", self),
    ...(cross ? [attend("encoder_attn", cross)] : []),
    sublayer("final_layer_norm", mlp("", ["fc1", "fc2"], feedForward)),
    ...after,
  );
  return layers(config, "layers", () => layer, layerCountOf(config, `${side}_layers`));
}

/** Adds each position's row of a table of `rows`, the first `reserved` of which are passed over. */
export const learnedPositions =
  (rows: number, reserved = 0): Block =>
  (module, x) =>
    x.builder.labelled(module.nameOf("embed_positions"), () =>
      x.add(module.tensor("embed_positions.weight", [rows + reserved, x.dim(-1)]).slice(0, reserved, x.dim(1))),
    );

export const tokenVectors =
  (config: Config, isScaled = false): Block =>
  (module, ids) => {
    const width = config.size("d_model");
    return module
      .at("embed_tokens")
      .embed(ids, config.size("vocab_size"), width)
      .mul(isScaled ? Math.fround(Math.sqrt(width)) : 1);
  };

/** What a decoder reads when it is given the encoder's own text: a start token, then all but the last of that text. */
export function shiftedRight(config: Config, ids: Tensor): Tensor {
  const start = ids.builder.constant([config.get("decoder_start_token_id", SafeInteger)], [1, 1]);
  return ids.dim(1) === 1 ? start : ids.builder.concatenate([start, ids.slice(1, 0, ids.dim(1) - 1)], 1);
}

/** Scores the decoder's state at the last end-of-text token. transformers raises an error if there is none. */
export const endOfTextClassifier = (usualLabels?: number): Head =>
  classifier((model, ids) => {
    const isEnd = equal(ids, model.config.get("eos_token_id", SafeInteger));
    const last = ids.builder.iota(ids.dim(1)).mul(isEnd).reduceMax(-1);
    return sequence(
      (_, x) => x.gather(last.reshape([]), 1),
      dense("classification_head.dense", model.config.size("d_model")),
      gate("tanh"),
      toLabels(model, "classification_head.out_proj", { usualLabels }),
    );
  });
