/** Gives a family its tensors from a GGUF file, undoing the converter's renaming and reordering. */
import { refuse } from "../../base/errors.js";
import { listed, quoted } from "../../base/wording.js";
import { moveAxis, transposed } from "../../layers/shaping.js";
import type { Draft } from "../../model/draft.js";
import type { Weights } from "../../networks/weights.js";
import { type Shape, sameShape, showShape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { storedData } from "../../weights/encodings.js";
import { packedBlocks } from "../../weights/ggml.js";
import type { GgufTensor } from "../../weights/gguf.js";
import type { Packed } from "../../weights/packed.js";
import type { Layout } from "./architectures.js";

/** GGUF's name for each module, by the last part of transformers' name. */
const NAMES: Readonly<Record<string, string>> = {
  token_embd: "embed_tokens|wte|embed_in",
  position_embd: "wpe",
  output_norm: "norm|ln_f|final_layer_norm",
  output: "lm_head|embed_out",
  attn_norm: "input_layernorm|ln_1",
  attn_q: "q_proj",
  attn_k: "k_proj",
  attn_v: "v_proj",
  attn_qkv: "qkv_proj|c_attn|query_key_value",
  attn_q_norm: "q_norm",
  attn_k_norm: "k_norm",
  attn_output: "o_proj|attn.c_proj|attention.dense",
  ffn_norm: "post_attention_layernorm|pre_feedforward_layernorm|ln_2",
  post_ffw_norm: "post_feedforward_layernorm",
  ffn_gate_inp: "gate",
  ffn_gate: "gate_proj",
  ffn_up: "up_proj|gate_up_proj|c_fc|dense_h_to_4h",
  ffn_down: "down_proj|mlp.c_proj|dense_4h_to_h",
};

function ggufName(wanted: string, layout: Layout): string {
  const [, module = "", kind] = /^(.*)\.(\w+)$/.exec(wanted)!;
  const layer = /\.(\d+)\./.exec(module)?.[1];
  const usual = Object.keys(NAMES).find((name) =>
    NAMES[name]!.split("|").some((end) => `.${module}`.endsWith(`.${end}`)),
  );
  const own = layout === "gemma" && module.endsWith("post_attention_layernorm") ? "post_attention_norm" : usual;
  return `${layer ? `blk.${layer}.` : ""}${own}${module.includes(".experts.") ? "_exps" : ""}.${kind}`;
}

/** Sees the rows as `axes`, and swaps the axis at `at` with the next. */
function swapped(tensor: Tensor, axes: Shape, at: number): Tensor {
  return moveAxis(tensor.reshape([...axes, -1]), at, at + 1).reshape(tensor.shape);
}

export interface Arrangement {
  layout: Layout;
  /** The width of a head. */
  width: number;
  /** Set if llama.cpp takes the embedding for the output layer. */
  isTied: boolean;
  rotaryDivisors: NonNullable<Weights["rotaryDivisors"]>;
}

export class GgufWeights implements Weights {
  readonly rotaryDivisors: Arrangement["rotaryDivisors"];
  private readonly entered = new Map<string, Packed>();

  /** `tensors` are those that must all find a place. */
  constructor(
    private readonly draft: Draft,
    private readonly tensors: ReadonlyMap<string, GgufTensor>,
    private readonly arrangement: Arrangement,
  ) {
    this.rotaryDivisors = arrangement.rotaryDivisors;
  }

  tensor(wanted: string, shape: Shape): Tensor {
    const { layout, width, isTied } = this.arrangement;
    const name = ggufName(wanted, layout);
    if (isTied && name === "output.weight") return this.load("token_embd.weight", shape);
    if (layout === "conv1d" && name.startsWith("blk.") && shape.length === 2)
      return transposed(this.load(name, shape.toReversed()));
    const stored = this.load(name, shape);
    // Llama's pairs of coordinates are neighbours here, where transformers has them half a head apart.
    if (layout === "interleaved" && /attn_[qk]\./.test(name))
      return swapped(stored, [shape[0]! / width, width / 2, 2], 1);
    if (layout === "neox" && name.includes("attn_qkv")) return swapped(stored, [3, shape[0]! / 3 / width], 0);
    return layout === "gemma" && name.includes("norm") ? stored.sub(1) : stored;
  }

  stack(names: readonly string[], shape: Shape): Tensor {
    return this.load(ggufName(names[0]!, "plain"), [names.length, ...shape]);
  }

  lacks(wanted: string): boolean {
    return !this.tensors.has(ggufName(wanted, this.arrangement.layout));
  }

  holdsNonZero(wanted: string): boolean {
    return !this.lacks(wanted);
  }

  close(): void {
    const left = [...this.tensors.keys()].filter((name) => !this.entered.has(name));
    if (left.length === 0) return;
    refuse(
      "unsupported",
      `The model that the metadata describes has no place for ${listed(left.map(quoted), 4)}.`,
      left[0],
    );
  }

  private load(name: string, shape: Shape): Tensor {
    const tensor =
      this.tensors.get(name) ??
      refuse("unsupported", `Tensor ${quoted(name)} is missing, and the metadata calls for it.`, name);
    if (!sameShape(tensor.shape, shape)) {
      refuse(
        "unsupported",
        `Tensor ${quoted(name)} has the shape ${showShape(tensor.shape)}, and the metadata calls for ${showShape(shape)}.`,
        name,
      );
    }
    if (!this.entered.has(name)) {
      const plain = { name, shape, aliases: [], type: tensor.encoding.type, data: storedData(tensor) };
      this.entered.set(
        name,
        tensor.blocks ? packedBlocks(name, shape, tensor.blocks, tensor) : (enter): Tensor => enter(plain),
      );
    }
    return this.entered.get(name)!((field) => this.draft.weight(field, "it is a weight of the model"));
  }
}
