import { rsqrt } from "../../layers/arithmetic.js";
import { linear } from "../../layers/linear.js";
import { transposed } from "../../layers/shaping.js";
import type { Shape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { LowRank, MatrixLayout, Weights } from "../weights.js";

export interface LinearOptions {
  bias?: boolean;
  /** GPT-2's Conv1D stores its weight as [inputs, outputs]. */
  isTransposed?: boolean;
}

/** DoRA: the updated weight, with each row scaled to a trained length. */
function decomposed(weight: Tensor, { down, up, scale }: LowRank, magnitude: Tensor): Tensor {
  const updated = weight.add(up.contract(down).mul(scale));
  return updated.mul(magnitude.reshape([-1, 1]).mul(rsqrt(updated.pow(2).sum(-1))));
}

/** A place in the tree of transformers' modules. Its path names its tensors and labels its steps. */
export class Module {
  constructor(
    readonly weights: Weights,
    readonly path = "",
  ) {}

  nameOf(child: string): string {
    return [this.path, child].filter(Boolean).join(".");
  }

  at(child: string): Module {
    return new Module(this.weights, this.nameOf(child));
  }

  tensor(name: string, shape: Shape, layout?: MatrixLayout): Tensor {
    return this.weights.tensor(this.nameOf(name), shape, layout);
  }

  lacks(name: string): boolean {
    return this.weights.lacks(this.nameOf(name));
  }

  linear(x: Tensor, outputs: number, { bias = true, isTransposed = false }: LinearOptions = {}): Tensor {
    return x.builder.labelled(this.path, () => {
      const inputs = x.dim(-1);
      const weight = isTransposed
        ? transposed(this.tensor("weight", [inputs, outputs], "inputs-first"))
        : this.tensor("weight", [outputs, inputs], "outputs-first");
      const offset = bias ? this.tensor("bias", [outputs]) : undefined;
      const update = this.weights.lowRank?.(this.path, "linear", inputs, outputs);
      if (!update) return linear(x, weight, offset);
      if (update.magnitude) return linear(x, decomposed(weight, update, update.magnitude), offset);
      return linear(x, weight, offset).add(linear(linear(x, update.down), update.up, update.bias).mul(update.scale));
    });
  }

  embed(indices: Tensor, rows: number, width: number): Tensor {
    return indices.builder.labelled(this.path, () => {
      const vectors = this.tensor("weight", [rows, width]).gather(indices);
      const update = this.weights.lowRank?.(this.path, "embedding", rows, width);
      if (!update) return vectors;
      return vectors.add(linear(transposed(update.down).gather(indices), update.up).mul(update.scale));
    });
  }
}
