/** A sentence-transformers folder: which steps its modules.json lists, and the settings of the whole. */
import * as t from "io-ts";
import { refuse } from "../../base/errors.js";
import type { Folder } from "../../base/source.js";
import { listed, quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import { Module } from "../../networks/blocks/module.js";
import { Config, Size } from "../../networks/config.js";
import { isOff, refuseUnasked } from "../../networks/config-keys.js";
import { pool, STEP_CONVENTIONS, VECTOR_STEPS } from "../../networks/embedder.js";
import type { Tensor } from "../../program/tensor.js";
import { readFields } from "./files/fields.js";
import { MODULES, type ModuleFiles, type Modules } from "./files/modules.js";
import { Checkpoint } from "./weights/checkpoint.js";
import { ownWeights } from "./weights/own.js";
import { demandUnrounded, type Float } from "./weights/precision.js";

const CLASS = /^sentence_transformers\.(?:models|base\.modules|sentence_transformer\.modules)(?:\.\w+)?\.(\w+)$/;
const classOf = ({ type }: ModuleFiles): string => CLASS.exec(type)?.[1] ?? type;

export function refuseModules(fault: string): never {
  const message = `${quoted(MODULES)} ${fault}. To certify the transformer alone, name its safetensors file.`;
  return refuse("unsupported", message, MODULES);
}

function configIn(folder: Folder, name: string): Config {
  return new Config(name, folder.list().includes(name) ? readFields(folder.open(name)) : {});
}

/** These shape the text or the batch before the transformer, and not what it computes from tokens. */
const FOR_TOKENS =
  /^(do_lower_case|tokenizer_args|processor_kwargs|processing_kwargs|unpad_inputs|(query|document)_length)$/;
const Modalities = t.record(
  t.string,
  t.type({ method: t.literal("forward"), method_output_name: t.literal("last_hidden_state") }),
);

/** Refuses what would change the transformer, and gives the length at which texts are cut. */
function longestIn(config: Config): number | undefined {
  config.demand("transformer_task", "feature-extraction");
  config.demand("module_output_name", "token_embeddings");
  if (!Modalities.is(config.fieldsOf("modality_config")))
    config.refuse("modality_config", "takes another output than the last hidden state.");
  const longest = config.optional("max_seq_length", Size);
  refuseUnasked(config, (key, value) => isOff(value) || FOR_TOKENS.test(key));
  return longest;
}

/** A cross-encoder lists its transformer and nothing else. */
export const isEmbedder = ({ steps }: Modules): boolean =>
  steps.length !== 1 || classOf(steps[0]!) !== "Transformer" || steps[0]!.path !== "";

export class Embedder {
  /** The length at which sentence-transformers cuts a text. */
  readonly longest?: number;
  private readonly settings: Config;
  private readonly steps: readonly ModuleFiles[];

  constructor(folder: Folder, { steps }: Modules) {
    const [first, second, ...rest] = steps.map(classOf);
    if (first !== "Transformer" || second !== "Pooling" || !rest.every((name) => VECTOR_STEPS.has(name))) {
      const known = listed([...VECTOR_STEPS.keys()]);
      refuseModules(
        `lists ${listed(steps.map(classOf).map(quoted)) || "nothing"}. What is read is a Transformer, a Pooling, and then any of ${known}`,
      );
    }
    const isRepeated = (key: "name" | "path"): boolean => new Set(steps.map((step) => step[key])).size < steps.length;
    if (isRepeated("name") || isRepeated("path")) refuseModules("gives two modules one name or one folder");
    if (steps[0]!.path !== "") refuseModules("puts the transformer in a subfolder");
    if (!steps[1]!.config) refuseModules(`lists a pooling whose config.json is missing from ${quoted(steps[1]!.path)}`);
    this.steps = steps.slice(1);
    this.settings = configIn(folder, "config_sentence_transformers.json");
    this.settings.demand("model_type", "SentenceTransformer");
    const own = folder.list().filter((name) => /^sentence_[\w-]+_config\.json$/.test(name));
    [this.longest] = own.map((name) => longestIn(configIn(folder, name)));
  }

  /** [1, width], from the transformer's states. `type` is the one that the transformer is loaded in. */
  embed(draft: Draft, states: Tensor, mask: Tensor, type: Float): Tensor {
    const hasPrompt = this.settings.optional("default_prompt_name", t.string) !== undefined;
    const vector = this.steps.reduce((x, step, index) => {
      const config = new Config(
        step.config?.name ?? `${step.path}/config.json`,
        step.config ? readFields(step.config) : {},
        STEP_CONVENTIONS,
      );
      const checkpoint = new Checkpoint(draft, {
        what: `the module ${quoted(step.path)}`,
        tensors: (step.weights?.tensors ?? []).map((tensor) => ({ ...tensor, name: `${step.path}.${tensor.name}` })),
        type,
        naming: { ofStored: (name) => name, ofWanted: (name) => name },
        check: (tensor) => demandUnrounded(tensor, type),
        whyUnused: () => undefined,
      });
      const module = new Module(ownWeights(draft, checkpoint), step.path);
      const result = x.builder.compose(classOf(step).toLowerCase(), step.path, () =>
        index === 0 ? pool(config, x, mask, hasPrompt) : VECTOR_STEPS.get(classOf(step))!(config)(module, x),
      );
      refuseUnasked(config, (_, value) => isOff(value));
      checkpoint.close();
      return result;
    }, states);
    const kept = this.settings.optional("truncate_dim", Size) ?? Infinity;
    return kept < vector.dim(-1) ? vector.slice(-1, 0, kept) : vector;
  }
}
