import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import type { LowRank, Weights } from "../../../networks/weights.js";
import type { Shape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { FileTensor } from "../../../weights/safetensors.js";
import type { AdapterConfig } from "./adapter-config.js";
import { areEqual, type Checkpoint } from "./checkpoint.js";

const FACTORS = {
  linear: ["lora_A.weight", "lora_B.weight"],
  embedding: ["lora_embedding_A", "lora_embedding_B"],
} as const;

const IN_BASE = "it belongs to the adapter's base";

/** A tensor's name in the adapted model, without what PEFT's wrappers add. */
export const unwrapped = (name: string): string =>
  name.replace(/^base_model\.model\./, "").replace(".base_layer.", ".");

export interface Adaptation {
  config: AdapterConfig;
  adapter: Checkpoint;
  base: Checkpoint;
  /** The weights of the word embedding and of the output layer. */
  vocabulary: readonly string[];
}

/** A frozen base under a LoRA adapter. Whatever the adapter's file holds is trainable. */
export class AdaptedWeights implements Weights {
  constructor(
    private readonly draft: Draft,
    private readonly parts: Adaptation,
  ) {}

  tensor(name: string, shape: Shape): Tensor {
    const { config, base } = this.parts;
    const replacement = config.isSaved(name) ? name : this.overwriting(name);
    if (replacement === undefined) return this.draft.frozen(base.take(name, shape), IN_BASE);
    base.setAside(base.namesOf(name)[0]!, "the adapter replaces it");
    return this.trained(replacement, shape);
  }

  stack(names: readonly string[], shape: Shape): Tensor {
    return this.draft.frozen(this.parts.base.stack(names, shape), IN_BASE);
  }

  lacks(name: string): boolean {
    return this.parts.base.lacks(name) && this.parts.adapter.lacks(name);
  }

  labels(module: string): number | undefined {
    return this.parts.adapter.find(`${module}.weight`)?.shape[0] || undefined;
  }

  lowRank(module: string, kind: "linear" | "embedding", inputs: number, outputs: number): LowRank | undefined {
    const { config, adapter } = this.parts;
    const [down, up] = FACTORS[kind];
    // The config's patterns are over the names in the version of transformers that the adapter was trained with.
    const stored = adapter.find(`${module}.${down}`);
    const spelling = stored ? unwrapped(stored.name).slice(0, -down.length - 1) : module;
    const isReplaced = !stored && !adapter.lacks(`${module}.weight`);
    if (isReplaced || !(config.isTarget(spelling) ?? stored)) return undefined;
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

  private trained(name: string, shape: Shape): Tensor {
    return this.draft.weight(this.parts.adapter.take(name, shape), "the adapter holds it");
  }

  /**
   * The name under which the adapter stores a tensor that is loaded over the base's, and so over any tied to it.
   * PEFT also saves untrained copies of the embeddings, and one that equals the base's changes nothing.
   */
  private overwriting(name: string): string | undefined {
    const { config, adapter, base, vocabulary } = this.parts;
    const names = base.namesOf(name);
    const held = names.filter((other) => !adapter.lacks(other) && !config.isSaved(other));
    const [first, second] = held.map((other): FileTensor => adapter.find(other)!);
    if (!first) return undefined;
    if (second && !areEqual(first, second)) {
      const message = `The base ties ${quoted(first.name)} to ${quoted(second.name)}, and the adapter stores them with different values. Use the base that it was trained on.`;
      refuse("unsupported", message, second.name);
    }
    const original = base.find(names[0]!);
    const isCopy = vocabulary.includes(name) && original !== undefined && areEqual(first, original);
    for (const other of held) adapter.setAside(other, `it is a copy of ${quoted(isCopy ? original.name : first.name)}`);
    return isCopy ? undefined : held[0];
  }
}
