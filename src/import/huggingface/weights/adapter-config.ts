/** A PEFT adapter_config.json, and what it says of each module. */
import { createContext, Script } from "node:vm";
import * as t from "io-ts";
import { FiniteNumber, Natural } from "../../../base/codecs.js";
import type { Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import { Config, Size } from "../../../networks/config.js";
import { isOff, refuseUnasked } from "../../../networks/config-keys.js";
import type { HeadKind } from "../../../networks/family.js";
import { readFields } from "../files/fields.js";

const TASKS = new Map<string, HeadKind>([
  ["CAUSAL_LM", "causalLm"],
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
  private readonly targets?: string | string[];
  private readonly excluded: string | string[];
  private readonly layers: readonly number[];
  private readonly layerNames: readonly string[];
  private readonly ranks: readonly [string, number][];
  private readonly alphas: readonly [string, number][];
  private readonly isRankStabilised: boolean;
  private readonly search = createContext();

  constructor(source: Source) {
    const defaults = { r: 8, lora_alpha: 8, init_lora_weights: true };
    const config = new Config(source.name, readFields(source), { defaults });
    this.config = config;
    this.demandPlainLora();
    this.head = this.readTask();
    this.baseClass = config.optional("auto_mapping", t.partial({ base_model_class: t.string }))?.base_model_class;
    this.isDora = config.flag("use_dora");
    this.hasBias = config.flag("lora_bias");
    this.isRankStabilised = config.flag("use_rslora");
    this.saved = config.optional("modules_to_save", t.array(t.string)) ?? [];
    this.targets = config.optional("target_modules", Names);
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

  /** Whether PEFT puts LoRA on a module. Undefined where the config leaves that to PEFT's own tables. */
  isTarget(module: string): boolean | undefined {
    const { targets } = this;
    if (this.isSaved(module) || this.isNamed("exclude_modules", this.excluded, module)) return false;
    if (targets === undefined || targets === "all-linear") return undefined;
    const isAnyLayer = typeof targets === "string" || targets.includes(module) || this.layers.length === 0;
    return this.isNamed("target_modules", targets, module) && (isAnyLayer || this.isInLayers(module));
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

  private isInLayers(module: string): boolean {
    const [, list = "", index] = /^(.*?)\.(\d+)\./.exec(module) ?? [];
    const patterns = this.layerNames.map((name) => `(^|\\.)${name}$`);
    const isListed = patterns.length === 0 || this.firstMatch("layers_pattern", patterns, list) >= 0;
    return isListed && this.layers.includes(Number(index));
  }

  /** The index of the first pattern that matches, or −1. */
  private firstMatch(key: string, patterns: readonly string[], text: string): number {
    if (patterns.length === 0) return -1;
    try {
      return SEARCH.runInContext(Object.assign(this.search, { patterns, text }), { timeout: MOST_SEARCH_MILLISECONDS });
    } catch {
      return this.config.refuse(key, "holds a pattern that can't be matched here. List the modules by name.");
    }
  }
}
