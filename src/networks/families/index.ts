import * as t from "io-ts";
import { phrase } from "../../../checker/base/index.js";
import { listed, quoted } from "../../base/wording.js";
import type { Config, Fields } from "../config.js";
import { isOff } from "../config-keys.js";
import type { Family, HeadKind } from "../family.js";
import { WAYS_OUT } from "../ways-out.js";
import { bart } from "./bart.js";
import { bert, multilingualRoberta, roberta } from "./bert.js";
import { debertaV2 } from "./deberta.js";
import { detr } from "./detr.js";
import { dinov2 } from "./dinov2.js";
import { distilbert } from "./distilbert.js";
import { gpt2, gptNeox } from "./gpt.js";
import { gemma2, gemma3, llama, mistral, mixtral, phi3, qwen2, qwen3, qwen3Moe } from "./llama.js";
import { modernbert } from "./modernbert.js";
import { mpnet } from "./mpnet.js";
import { resnet } from "./resnet.js";
import { t5 } from "./t5.js";
import { timm } from "./timm.js";
import { visionEncoderDecoder } from "./trocr.js";
import { vit } from "./vit.js";
import { wav2vec2 } from "./wav2vec2.js";
import { whisper } from "./whisper.js";

/** By `model_type`. */
const FAMILIES = new Map<string, Family>([
  ["bart", bart],
  ["bert", bert],
  ["camembert", multilingualRoberta],
  ["deberta-v2", debertaV2],
  ["detr", detr],
  ["dinov2", dinov2],
  ["distilbert", distilbert],
  ["gemma2", gemma2],
  ["gemma3_text", gemma3],
  ["gpt2", gpt2],
  ["gpt_neox", gptNeox],
  ["llama", llama],
  ["mistral", mistral],
  ["mixtral", mixtral],
  ["modernbert", modernbert],
  ["mpnet", mpnet],
  ["phi3", phi3],
  ["qwen2", qwen2],
  ["qwen3", qwen3],
  ["qwen3_moe", qwen3Moe],
  ["resnet", resnet],
  ["roberta", roberta],
  ["t5", t5],
  ["timm_wrapper", timm],
  ["vision-encoder-decoder", visionEncoderDecoder],
  ["vit", vit],
  ["wav2vec2", wav2vec2],
  ["whisper", whisper],
  ["xlm-roberta", multilingualRoberta],
]);

/** By how a class's name ends. */
const HEAD_KINDS = new Map<string, HeadKind>([
  ["Model", "bare"],
  ["EncoderModel", "encoder"],
  ["ForConditionalGeneration", "seq2seqLm"],
  ["WithLMHeadModel", "seq2seqLm"],
  ["ForCTC", "ctc"],
  ["ForObjectDetection", "detector"],
  ["ForAudioClassification", "classifier"],
  ["ForAudioFrameClassification", "tagger"],
  ["ForCausalLM", "causalLm"],
  ["LMHeadModel", "causalLm"],
  ["ForMaskedLM", "maskedLm"],
  ["ForPreTraining", "pretraining"],
  ["ForSequenceClassification", "classifier"],
  ["ForImageClassification", "classifier"],
  ["ForTokenClassification", "tagger"],
  ["ForQuestionAnswering", "answers"],
]);

/** timm's own configs have no `model_type`, and transformers tells them by this key. */
export const withType = (fields: Fields): Fields =>
  "model_type" in fields || !("pretrained_cfg" in fields) ? fields : { ...fields, model_type: "timm_wrapper" };

export function familyOf(config: Config): Family {
  const type = config.optional("model_type", t.string);
  const family = FAMILIES.get(type ?? "");
  if (family) return family;
  const what = isOff(config.fieldsOf("auto_map")) ? "not supported" : "remote code (auto_map), which is never run";
  const fault = type === undefined ? "is missing, so the family is not known" : `${quoted(type)} is ${what}`;
  const known = listed([...FAMILIES.keys()], FAMILIES.size);
  return config.refuse("model_type", phrase`${fault}. The families that are read are ${known}. ${WAYS_OUT}`);
}

/** Undefined for a class of another family, or with another head. */
export function headKindOf(family: Family, className: string): HeadKind | undefined {
  return family.classes.test(className) ? HEAD_KINDS.get(className.replace(family.classes, "")) : undefined;
}
