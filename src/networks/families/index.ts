import * as t from "io-ts";
import { listed, quoted } from "../../base/wording.js";
import type { Config } from "../config.js";
import { isOff } from "../config-keys.js";
import type { Family, HeadKind } from "../family.js";
import { bert, multilingualRoberta, roberta } from "./bert.js";
import { distilbert } from "./distilbert.js";
import { gpt2, gptNeox } from "./gpt.js";
import { gemma2, gemma3, llama, mistral, mixtral, phi3, qwen2, qwen3, qwen3Moe } from "./llama.js";
import { vit } from "./vit.js";

/** By `model_type`. */
const FAMILIES = new Map<string, Family>([
  ["bert", bert],
  ["camembert", multilingualRoberta],
  ["distilbert", distilbert],
  ["gemma2", gemma2],
  ["gemma3_text", gemma3],
  ["gpt2", gpt2],
  ["gpt_neox", gptNeox],
  ["llama", llama],
  ["mistral", mistral],
  ["mixtral", mixtral],
  ["phi3", phi3],
  ["qwen2", qwen2],
  ["qwen3", qwen3],
  ["qwen3_moe", qwen3Moe],
  ["roberta", roberta],
  ["vit", vit],
  ["xlm-roberta", multilingualRoberta],
]);

/** By how a class's name ends. */
const HEAD_KINDS = new Map<string, HeadKind>([
  ["Model", "bare"],
  ["ForCausalLM", "causalLm"],
  ["LMHeadModel", "causalLm"],
  ["ForMaskedLM", "maskedLm"],
  ["ForPreTraining", "pretraining"],
  ["ForSequenceClassification", "classifier"],
  ["ForImageClassification", "classifier"],
  ["ForTokenClassification", "tagger"],
  ["ForQuestionAnswering", "answers"],
]);

export const TO_ONNX = "Export the model to ONNX, and certify that.";

export function familyOf(config: Config): Family {
  const type = config.get("model_type", t.string);
  const family = FAMILIES.get(type);
  if (family) return family;
  const what = isOff(config.fieldsOf("auto_map")) ? "not supported" : "remote code (auto_map), which is never run";
  const known = listed([...FAMILIES.keys()], FAMILIES.size);
  return config.refuse("model_type", `${quoted(type)} is ${what}. The families that are read are ${known}. ${TO_ONNX}`);
}

/** Undefined for a class of another family, or with another head. */
export function headKindOf(family: Family, className: string): HeadKind | undefined {
  return family.classes.test(className) ? HEAD_KINDS.get(className.replace(family.classes, "")) : undefined;
}
