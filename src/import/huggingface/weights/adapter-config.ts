/** A PEFT adapter_config.json, and what it says of each module. */
import { isAbsolute, resolve } from "node:path";
import { createContext, Script } from "node:vm";
import * as t from "io-ts";
import { FiniteNumber, Natural } from "../../../base/codecs.js";
import type { Folder, Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import { Config, Size } from "../../../networks/config.js";
import { isOff, refuseUnasked } from "../../../networks/config-keys.js";
import type { HeadKind } from "../../../networks/family.js";
import { readFields } from "../files/fields.js";

const TASKS = new Map<string, HeadKind>([
  ["CAUSAL_LM", "causalLm"],
  ["SEQ_2_SEQ_LM", "seq2seqLm"],
  ["SEQ_CLS", "classifier"],
  ["TOKEN_CLS", "tagger"],
  ["QUESTION_ANS", "answers"],
  ["FEATURE_EXTRACTION", "bare"],
]);

/** The other ways to initialise rewrite the base's weights each time the adapter is loaded. */
const PLAIN_INITIALISATIONS: readonly unknown[] = [true, false, "gaussian", "eva", "orthogonal"];

/** `bias` shows in which tensors the adapter stores, and PEFT sets `fan_in_fan_out` by each layer's own kind. */
const HARMLESS =
  /^(base_model_name_or_path|revision|peft_version|inference_mode|lora_dropout|bias|fan_in_fan_out|megatron_core|qalora_group_size|(eva|corda|loftq|runtime)_config)$/;

const Names = t.union([t.string, t.array(t.string)]);

const SEARCH = new Script("patterns.findIndex((pattern) => new RegExp(pattern).test(text))");
/** A pattern from a file may backtrack without end, and only a script can be cut short. */
const MOST_SEARCH_MILLISECONDS = 3000;

/** Python's syntax that JavaScript would take for plain text. */
const PYTHON_ONLY = /\\[AZNU]|\{,/;
const ANY_LAYER = String.raw`^.*?\.[^.]*\.(?<layer>\d+)\.`;

/** PEFT saves these whole for each task, whatever the config lists. */
const SAVED_HEADS: Partial<Record<HeadKind, readonly string[]>> = {
  classifier: ["classifier", "score"],
  tagger: ["classifier", "score"],
  answers: ["qa_outputs"],
};

/** PEFT's targets where the config names none, by the base's `model_type`. */
const USUAL_TARGETS: readonly (readonly [RegExp, string[]])[] = [
  [/^(llama|mistral|mixtral|qwen2|qwen3|gemma2|gemma3_text|bart)$/, ["q_proj", "v_proj"]],
  [/^(bert|roberta|xlm-roberta)$/, ["query", "value"]],
  [/^gpt2$/, ["c_attn"]],
  [/^gpt_neox$/, ["query_key_value"]],
  [/^t5$/, ["q", "v"]],
  [/^deberta-v2$/, ["query_proj", "value_proj"]],
];

const endsIn = (module: string, name: string): boolean => `.${module}`.endsWith(`.${name}`);

export class AdapterConfig {
  /** The head that the task calls for. */
  readonly head?: HeadKind;
  /** The class that was adapted, where there is no task. */
  readonly baseClass?: string;
  readonly isDora: boolean;
  readonly hasBias: boolean;
  private readonly config: Config;
  private readonly saved: readonly string[];
  private readonly targets: string | string[];
  private readonly tokens: number[] | Record<string, number[]>;
  private readonly excluded: string | string[];
  private readonly layers: readonly number[];
  private readonly layerNames: readonly string[];
  private readonly ranks: readonly [string, number][];
  private readonly alphas: readonly [string, number][];
  private readonly isRankStabilised: boolean;
  private readonly search = createContext();

  constructor(source: Source, baseType: string) {
    const defaults = { r: 8, lora_alpha: 8, init_lora_weights: true };
    const config = new Config(source.name, readFields(source), { defaults });
    this.config = config;
    this.demandPlainLora();
    this.head = this.readTask();
    const mapping = config.optional(
      "auto_mapping",
      t.partial({ base_model_class: t.string, parent_library: t.string }),
    );
    if (!this.head && !/^transformers(\.|$)/.test(mapping?.parent_library ?? "transformers")) {
      config.refuse("auto_mapping", "names a class from outside transformers, which is not read.");
    }
    this.baseClass = mapping?.base_model_class;
    this.isDora = config.flag("use_dora");
    this.hasBias = config.flag("lora_bias");
    this.isRankStabilised = config.flag("use_rslora");
    this.saved = this.readSaved();
    this.tokens = this.readTokens();
    this.targets =
      config.optional("target_modules", Names) ??
      USUAL_TARGETS.find(([types]) => types.test(baseType))?.[1] ??
      config.refuse("target_modules", "is missing, and PEFT has no default for this base.");
    this.excluded = config.optional("exclude_modules", Names) ?? [];
    this.layers = [config.optional("layers_to_transform", t.union([Natural, t.array(Natural)])) ?? []].flat();
    this.layerNames = [config.optional("layers_pattern", Names) || []].flat();
    this.ranks = this.readPatterns("rank_pattern", "r", Size);
    this.alphas = this.readPatterns("alpha_pattern", "lora_alpha", FiniteNumber);
    refuseUnasked(config, (key, value) => isOff(value) || HARMLESS.test(key));
  }

  /** Whether a module or tensor lies within one of `modules_to_save`. */
  isSaved(name: string): boolean {
    return this.saved.some((module) => `.${name}.`.includes(`.${module}.`));
  }

  /** Whether PEFT puts LoRA on a module. "all-linear" takes each `isPlainLinear` one, which the output layer is not. */
  isTarget(module: string, isPlainLinear: boolean): boolean {
    const { targets } = this;
    const saved = this.saved.map((name) => `(^|\\.)${name}($|\\.)`);
    if (saved.some((pattern) => new RegExp(pattern).test(module))) return false;
    if (this.isNamed("exclude_modules", this.excluded, module)) return false;
    if (typeof targets === "string" && targets.toLowerCase() === "all-linear") return isPlainLinear;
    const isAnyLayer = typeof targets === "string" || targets.includes(module) || this.layers.length === 0;
    return this.isNamed("target_modules", targets, module) && (isAnyLayer || this.isInLayers(module));
  }

  /** The rows of a module's weight that are trained. A plain list of them is for the word embedding. */
  tokenRows(module: string, isEmbedding: boolean): readonly number[] | undefined {
    if (Array.isArray(this.tokens)) return isEmbedding ? this.tokens : undefined;
    const named = Object.entries(this.tokens).filter(([name]) => endsIn(module, name));
    return named.length > 1 ? this.refuseTokens(`names ${quoted(module)} twice.`) : named[0]?.[1];
  }

  refuseTokens(complaint: string): never {
    return this.config.refuse("trainable_token_indices", complaint);
  }

  /** Loaders that are given only the adapter fetch the base that it names, which no certificate can bind. */
  noteOnBase(base: Folder): string | undefined {
    const name = this.config.optional("base_model_name_or_path", t.string);
    if (!name || (isAbsolute(name) && resolve(name) === resolve(base.path))) return undefined;
    return `The adapter's base_model_name_or_path is ${quoted(name)}, so a loader that is given only the adapter may load another base than the certified one. Load the base yourself, and pass it to PeftModel.from_pretrained.`;
  }

  /** The update to a module is scaled by alpha over the rank, or over its root. */
  settingsOf(module: string): { rank: number; scale: number } {
    const rank = this.byPattern("rank_pattern", this.ranks, module);
    const alpha = this.byPattern("alpha_pattern", this.alphas, module);
    return { rank, scale: alpha / (this.isRankStabilised ? Math.sqrt(rank) : rank) };
  }

  private demandPlainLora(): void {
    const wayOut = "Merge the adapter into its base with merge_and_unload, and certify the result.";
    const type = this.config.get("peft_type", t.string);
    if (type !== "LORA") this.config.refuse("peft_type", `is ${quoted(type)}, and only LoRA is read. ${wayOut}`);
    const start = this.config.get("init_lora_weights", t.union([t.boolean, t.string]));
    if (PLAIN_INITIALISATIONS.includes(start)) return;
    this.config.refuse("init_lora_weights", `is ${quoted(String(start))}, which changes the base's weights. ${wayOut}`);
  }

  private readTask(): HeadKind | undefined {
    const task = this.config.optional("task_type", t.string);
    if (task === undefined) return undefined;
    return TASKS.get(task) ?? this.config.refuse("task_type", `is ${quoted(task)}, which is not supported.`);
  }

  /** Each pattern with its value, and last one that matches every module. */
  private readPatterns(key: string, fallback: string, codec: t.Type<number>): [string, number][] {
    const patterns = Object.entries(this.config.optional(key, t.record(t.string, codec)) ?? {});
    return [...patterns, [".*", this.config.get(fallback, codec)]];
  }

  private byPattern(key: string, values: readonly [string, number][], module: string): number {
    const patterns = values.slice(0, -1).map(([pattern]) => `^(.*\\.)?(${pattern})$`);
    return values.at(this.firstMatch(key, patterns, module))![1];
  }

  private isNamed(key: string, names: string | readonly string[], module: string): boolean {
    if (typeof names === "string") return this.firstMatch(key, [`^(?:${names})$`], module) === 0;
    return names.some((name) => endsIn(module, name));
  }

  /** A module's layer is the number after the first of `layers_pattern` that it has, or else its first number. */
  private isInLayers(module: string): boolean {
    const names = this.layerNames.map((name) => `^(?:|.*?\\.)${name}\\.(?<layer>\\d+)\\.`);
    const pattern = names.length === 0 ? ANY_LAYER : names[this.firstMatch("layers_pattern", names, module)];
    return pattern !== undefined && this.layers.includes(Number(new RegExp(pattern).exec(module)?.groups?.layer));
  }

  private readSaved(): string[] {
    const names = this.config.optional("modules_to_save", t.array(t.string)) ?? [];
    const odd = names.find((name) => !/^[\w.]+$/.test(name));
    if (odd !== undefined) this.config.refuse("modules_to_save", `holds ${quoted(odd)}, which is not a module's name.`);
    return [...names, ...((this.head && SAVED_HEADS[this.head]) ?? [])];
  }

  private readTokens(): number[] | Record<string, number[]> {
    const Rows = t.array(Natural);
    const tokens = this.config.optional("trainable_token_indices", t.union([Rows, t.record(t.string, Rows)])) ?? {};
    const lists = Array.isArray(tokens) ? [tokens] : Object.values(tokens);
    if (lists.every((rows) => rows.length > 0 && new Set(rows).size === rows.length)) return tokens;
    return this.refuseTokens("must list each row once, and at least one.");
  }

  /** The index of the first pattern that matches, or −1. */
  private firstMatch(key: string, patterns: readonly string[], text: string): number {
    if (patterns.length === 0) return -1;
    try {
      if (patterns.some((pattern) => PYTHON_ONLY.test(pattern))) throw new SyntaxError();
      return SEARCH.runInContext(Object.assign(this.search, { patterns, text }), { timeout: MOST_SEARCH_MILLISECONDS });
    } catch {
      return this.config.refuse(key, "holds a pattern that can't be matched here. List the modules by name.");
    }
  }
}
