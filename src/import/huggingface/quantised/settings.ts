/** Finds a folder's scheme of quantisation, in its config or in a file beside it. */
import * as t from "io-ts";
import { phrase } from "../../../../checker/base/index.js";
import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { Config, type Conventions, type Fields } from "../../../networks/config.js";
import { isOff, refuseUnasked, words } from "../../../networks/config-keys.js";
import { WAYS_OUT } from "../../../networks/ways-out.js";
import { readFields } from "../files/fields.js";
import type { Part } from "../files/release.js";
import { bitsandbytes } from "./bitsandbytes.js";
import { fbgemmFp8, fp8 } from "./fp8.js";
import { awq, gptq } from "./grouped.js";
import type { Scheme } from "./scheme.js";

/** By `quant_method`. */
const SCHEMES = new Map<string, (config: Config) => Scheme>([
  ["awq", awq],
  ["bitsandbytes", bitsandbytes],
  ["fbgemm_fp8", fbgemmFp8],
  ["fp8", fp8],
  ["gptq", gptq],
]);

/** The files that quantisers write beside a config, and the method of one that names none. */
const BESIDE = new Map([
  ["quantize_config.json", "gptq"],
  ["quant_config.json", "awq"],
  ["quantization_config.json", undefined],
  ["hf_quant_config.json", "modelopt"],
]);

const CONVENTIONS: Conventions = {
  synonyms: { bits: "w_bit", group_size: "q_group_size" },
  defaults: { weight_block_size: [128, 128] },
};

/** How the weights were fitted, which kernel runs them, or what the stored tensors themselves show. */
const HARMLESS = words(`
  _load_in_4bit _load_in_8bit act_group_aware activation_scale_ub activation_scheme backend batch_size
  block_name_to_quantize bnb_4bit_compute_dtype bnb_4bit_quant_storage bnb_4bit_quant_type bnb_4bit_use_double_quant
  cache_block_outputs damp_auto_increment damp_percent dataset dequantize disable_exllama do_fuse exllama_config fmt
  fuse_max_seq_len llm_int8_enable_fp32_cpu_offload llm_int8_threshold max_input_length meta method model_file_base_name
  model_name_or_path model_seqlen module_name_preceding_first_block modules_in_block_to_quantize modules_to_fuse
  pad_token_id scale_fmt static_groups sym tokenizer true_sequential use_cuda_fp16 use_exllama`);

/** How the names of a packed layer's tensors end, in the schemes that we know of. */
const PACKED_NAME = /\.(qweight|weight_packed|weight_scale(_inv)?|scales|SCB|absmax|W_q|codebooks|_data)$|_blocks$/;

const NOT_READ = phrase`which is not read. GPTQ, AWQ, bitsandbytes and FP8 are, and so is the unquantised model. ${WAYS_OUT}`;

function schemeIn(settings: Config, usual?: string): Scheme {
  const flagged = settings.flag("load_in_4bit") || settings.flag("load_in_8bit") ? "bitsandbytes" : undefined;
  const named = settings.optional("quant_method", t.string)?.toLowerCase();
  const method = flagged ?? named ?? usual ?? "an unnamed method";
  const read =
    SCHEMES.get(method) ??
    settings.refuse("quant_method", phrase`says that the weights are quantised by ${quoted(method)}, ${NOT_READ}`);
  const scheme = read(settings);
  refuseUnasked(settings, (key, value) => isOff(value) || HARMLESS.includes(key));
  return scheme;
}

/** Some loaders read the config and some the file beside it, so the two must give the same weights. */
function demandAgreement(config: Config, own: Fields, name: string, beside: Fields): void {
  const formatOf = (fields: Fields): boolean => (fields.checkpoint_format ?? fields.format) === "gptq_v2";
  const key = ["bits", "group_size", "desc_act"].find(
    (each) => each in own && each in beside && own[each] !== beside[each],
  );
  const differing = key ?? (formatOf(own) !== formatOf(beside) ? "checkpoint_format" : undefined);
  if (differing) config.refuse("quantization_config", `and ${quoted(name)} differ in ${differing}. Make them agree.`);
}

/** Undefined for a model that is not quantised. */
export function schemeOf({ folder, weights }: Part, config: Config): Scheme | undefined {
  const own = config.fieldsOf("quantization_config");
  const packed = weights?.tensors.find(({ name }) => PACKED_NAME.test(name));
  const name = packed && folder?.list().find((each) => BESIDE.has(each));
  const beside = name ? readFields(folder!.open(name)) : {};
  if (isOff(own)) {
    if (name) return schemeIn(new Config(name, beside, CONVENTIONS), BESIDE.get(name));
    if (!packed) return undefined;
    const scheme = isOff(config.fieldsOf("quantization")) ? "a scheme that no config names" : "MLX";
    return refuse(
      "unsupported",
      phrase`Tensor ${quoted(packed.name)} shows that the weights are quantised by ${scheme}, ${NOT_READ}`,
      packed.name,
    );
  }
  const scheme = schemeIn(new Config(config.file, own, CONVENTIONS, "quantization_config."));
  if (!weights)
    config.refuse(
      "quantization_config",
      "is set, and only the weights show which layers are quantised. Name the model's folder.",
    );
  if (name) demandAgreement(config, own, name, beside);
  return scheme;
}
