import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import { equal, not } from "../../../layers/arithmetic.js";
import type { Draft } from "../../../model/draft.js";
import type { LowRank, MatrixLayout, Weights } from "../../../networks/weights.js";
import type { Shape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { AdapterConfig } from "./adapter-config.js";
import { areEqual, type Checkpoint } from "./checkpoint.js";
import { originalOf, wrapperOf } from "./names.js";

const FACTORS = {
  linear: ["lora_A.weight", "lora_B.weight"],
  embedding: ["lora_embedding_A", "lora_embedding_B"],
} as const;

const moduleOf = (name: string): string => name.replace(/\.[^.]*$/, "");

/** A tensor of the adapter, and the wrapper that its stored name must show. */
interface Held {
  name: string;
  wrapper: string;
}

export interface Adaptation {
  config: AdapterConfig;
  adapter: Checkpoint;
  base: Checkpoint;
  /** The base's tensors, as frozen leaves. */
  frozen: Weights;
  /** The weights of the word embedding and of the output layer. */
  vocabulary: readonly string[];
  /** Whether the base's config ties those two. */
  isTied: boolean;
  /** The name that PEFT sees for a module or tensor. */
  loadedName(name: string): string;
}

/** A frozen base under a LoRA adapter. Whatever the adapter's file holds is trainable. */
export class AdaptedWeights implements Weights {
  constructor(
    private readonly draft: Draft,
    private readonly parts: Adaptation,
  ) {}

  tensor(name: string, shape: Shape, layout?: MatrixLayout): Tensor {
    if (shape.length > 2) this.demandUntargeted(name.replace(/\.weight$/, ""));
    const whole = this.whole(name, shape, layout);
    const tokens = this.tokensOf(name);
    if (!tokens) return whole;
    const { module, rows } = tokens;
    if (shape.length !== 2 || rows.some((row) => row >= shape[0]!))
      this.parts.config.refuseTokens("names a row that its layer lacks.");
    const trained = this.trained(`${module}.token_adapter.trainable_tokens_delta`, [rows.length, shape[1]!]);
    const { builder } = this.draft;
    const isRow = equal(builder.iota(shape[0]!).reshape([-1, 1]), builder.constant(rows));
    return whole.mul(not(isRow.sum(-1))).add(isRow.contract(trained));
  }

  stack(names: readonly string[], shape: Shape): Tensor {
    this.demandUntargeted(moduleOf(names[0]!));
    return this.parts.frozen.stack(names, shape);
  }

  lacks(name: string): boolean {
    return this.parts.base.lacks(name) && this.parts.adapter.lacks(name);
  }

  holdsNonZero(name: string): boolean {
    return this.parts.base.holdsNonZero(name) || !this.parts.adapter.lacks(name);
  }

  labels(module: string): number | undefined {
    return this.parts.adapter.find(`${module}.weight`)?.shape[0] || undefined;
  }

  lowRank(module: string, kind: "linear" | "embedding", inputs: number, outputs: number): LowRank | undefined {
    const { config, vocabulary, loadedName } = this.parts;
    const [down, up] = FACTORS[kind];
    const spelling = loadedName(module);
    const isPlainLinear = kind === "linear" && `${module}.weight` !== vocabulary[1] && !spelling.endsWith(".mlp.gate");
    if (!config.isTarget(spelling, isPlainLinear)) return undefined;
    if (config.isDora && kind === "embedding") {
      refuse("unsupported", `DoRA on the embedding ${quoted(module)} is not supported. Merge the adapter.`, module);
    }
    const { rank, scale } = config.settingsOf(spelling);
    const own = (name: string, shape: Shape): Tensor => this.trained(`${module}.${name}`, shape);
    return {
      down: own(down, [rank, inputs]),
      up: own(up, [outputs, rank]),
      scale: this.draft.builder.lift(scale),
      bias: config.hasBias ? own("lora_B.bias", [outputs]) : undefined,
      magnitude: config.isDora ? own("lora_magnitude_vector", [outputs]) : undefined,
    };
  }

  close(): void {
    this.parts.base.close();
    this.parts.adapter.close();
  }

  private whole(name: string, shape: Shape, layout?: MatrixLayout): Tensor {
    const { base } = this.parts;
    const replacement = this.isSaved(name) ? { name, wrapper: "" } : this.overwriting(name);
    if (replacement === undefined) return this.parts.frozen.tensor(name, shape, layout);
    base.setAside(base.namesOf(name)[0]!, "the adapter replaces it");
    return this.trained(replacement.name, shape, replacement.wrapper);
  }

  private isSaved(name: string): boolean {
    return this.parts.config.isSaved(this.parts.loadedName(name));
  }

  private demandUntargeted(module: string): void {
    if (!this.parts.config.isTarget(this.parts.loadedName(module), false)) return;
    const message = `LoRA on ${quoted(module)}, a convolution or an expert, is not supported. Merge the adapter.`;
    refuse("unsupported", message, module);
  }

  /** The rows of a weight that `trainable_token_indices` replaces, and the module that holds their new values. */
  private tokensOf(name: string): { module: string; rows: readonly number[] } | undefined {
    const { config, base, vocabulary, isTied, loadedName } = this.parts;
    const own = (weight: string): ReturnType<typeof this.tokensOf> => {
      const rows = config.tokenRows(loadedName(moduleOf(weight)), weight === vocabulary[0]);
      return rows && weight.endsWith(".weight") ? { module: moduleOf(weight), rows } : undefined;
    };
    const shared = isTied && name === vocabulary[1] ? own(vocabulary[0]!) : undefined;
    const tokens = own(name);
    if ((tokens ?? shared) && this.isSaved(name)) config.refuseTokens("names a layer that is saved whole.");
    if (!shared || (tokens && String(tokens.rows) !== String(shared.rows))) return tokens;
    return base.namesOf(name).length > 1
      ? shared
      : config.refuseTokens("is shared by two layers that the base unties.");
  }

  /** How PEFT wraps the module that holds a tensor. */
  private wrapperAround(name: string): string {
    if (this.tokensOf(`${moduleOf(name)}.weight`)) return "token_adapter.base_layer";
    const factors = Object.values(FACTORS).map(([down]) => `${moduleOf(name)}.${down}`);
    return factors.some((factor) => this.parts.adapter.find(factor)) ? "base_layer" : "";
  }

  private demandLoaded(name: string, wrapper: string): void {
    const stored = this.parts.adapter.find(name);
    if (!stored || wrapperOf(stored.name) === wrapper) return;
    const reason = wrapper ? `its module is wrapped as ${quoted(wrapper)}` : "its module has no such wrapper";
    const message = `PEFT skips the adapter's tensor ${quoted(stored.name)}, since ${reason}. Save the adapter again.`;
    refuse("unsupported", message, stored.name);
  }

  private trained(name: string, shape: Shape, wrapper = ""): Tensor {
    this.demandLoaded(name, wrapper);
    return this.draft.weight(this.parts.adapter.take(name, shape), "the adapter holds it");
  }

  /**
   * Where the adapter stores a tensor that is loaded over the base's, and so over any tied to it.
   * PEFT also saves untrained copies of the embeddings, and one that equals the base's changes nothing.
   */
  private overwriting(name: string): Held | undefined {
    const { adapter, base, vocabulary } = this.parts;
    const names = base.namesOf(name);
    const held = names
      .filter((other) => !adapter.lacks(this.isSaved(other) ? originalOf(other) : other))
      .map((other) =>
        this.isSaved(other)
          ? { name: originalOf(other), wrapper: "" }
          : { name: other, wrapper: this.wrapperAround(other) },
      );
    const [first, ...others] = held.map((other): FileTensor => adapter.find(other.name)!);
    if (!first) return undefined;
    const second = others.find((other) => !areEqual(first, other));
    if (second) {
      const message = `The base ties ${quoted(first.name)} to ${quoted(second.name)}, and the adapter stores them with different values. Use the base that it was trained on.`;
      refuse("unsupported", message, second.name);
    }
    const original = base.find(names[0]!);
    const isCopy = vocabulary.includes(name) && original !== undefined && areEqual(first, original);
    const why = `it is a copy of ${quoted(isCopy ? original.name : first.name)}`;
    for (const other of held) adapter.setAside(other.name, why);
    return isCopy ? undefined : held[0];
  }
}
