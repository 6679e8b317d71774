import * as t from "io-ts";
import { quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import type { Config } from "../../../networks/config.js";
import { keyOf } from "../../../networks/families/index.js";
import type { Family, HeadKind } from "../../../networks/family.js";
import type { Weights } from "../../../networks/weights.js";
import type { ElementType } from "../../../program/element-type.js";
import type { Release } from "../files/release.js";
import { AdaptedWeights, unwrapped } from "./adapted.js";
import type { AdapterConfig } from "./adapter-config.js";
import { Checkpoint } from "./checkpoint.js";
import { ownWeights } from "./own.js";
import { whyUnusedInAdapter, whyUnusedInModel } from "./unused.js";

export interface WeightsRequest {
  release: Release;
  family: Family;
  config: Config;
  kind: HeadKind;
  adapter?: AdapterConfig;
}

const TYPES: readonly ElementType[] = ["float64", "float32", "float16", "bfloat16"];
const PREDICTS_WORDS: readonly HeadKind[] = ["causalLm", "maskedLm", "pretraining"];

/** The type of the parameters, where no file holds them. */
function declaredType(config: Config): ElementType {
  const [name = "float32"] = ["dtype", "torch_dtype"].flatMap((key) => config.optional(key, t.string) ?? []);
  const type = TYPES.find((known) => known === name.replace(/^torch\./, ""));
  return type ?? config.refuse("dtype", `is ${quoted(name)}, which is not one of ${TYPES.join(", ")}.`);
}

/** Ties the output layer as the config says, and gives the names of its weight and the embedding's. */
function tieVocabulary(checkpoint: Checkpoint, { family, config, kind }: WeightsRequest): string[] {
  if (!family.vocabulary) return [];
  const { embedding, output, bias } = family.vocabulary;
  const words = `${kind === "bare" ? "" : `${family.prefixes[0]}.`}${embedding}.weight`;
  if (!PREDICTS_WORDS.includes(kind)) return [words];
  if (config.flag("tie_word_embeddings")) checkpoint.tie(words, `${output}.weight`);
  if (bias) checkpoint.tie(bias, `${output}.bias`);
  return [words, `${output}.weight`];
}

export function openWeights(draft: Draft, plan: WeightsRequest): Weights {
  const { release, family, config, adapter } = plan;
  const tensors = release.model.weights?.tensors;
  const type = tensors ? "float32" : declaredType(config);
  const what = adapter ? "the base model" : "the model";
  const base = new Checkpoint(draft, {
    what,
    tensors,
    type,
    whyUnused: whyUnusedInModel,
    keyOf: (name) => keyOf(family, name),
  });
  const vocabulary = tieVocabulary(base, plan);
  if (!adapter) return ownWeights(draft, base);
  const own = new Checkpoint(draft, {
    what: "the adapter",
    tensors: release.adapter!.weights.tensors,
    type,
    whyUnused: whyUnusedInAdapter,
    keyOf: (name) => keyOf(family, unwrapped(name)),
  });
  return new AdaptedWeights(draft, { config: adapter, adapter: own, base, vocabulary });
}
