/** Finds the matrix products and convolutions whose weights are changed tensors. */
import type { Graph, GraphNode } from "../../import/onnx/proto/model.js";
import { sizeOf } from "../../program/shape.js";
import { isWhole, valuesIn } from "../tensors.js";
import type { Layer, Stored, Tensor } from "../types.js";
import { readersIn } from "./cut.js";
import { nameIn } from "./stored.js";

export interface OnnxLayer extends Layer {
  /** Its first input is the layer's. */
  node: GraphNode;
}

/** By names. `output` is the sum with the bias. */
interface Sighting extends Pick<Layer, "isTransposed"> {
  weight: string;
  bias?: string;
  output: string;
  units?: number;
}

export function layersIn({ nodes }: Graph, stored: readonly Stored[], tensors: readonly Tensor[]): OnnxLayer[] {
  const readers = readersIn(nodes);
  const onlyReader = (name: string): GraphNode | undefined =>
    readers.get(name)?.length === 1 ? readers.get(name)![0] : undefined;
  const storedAs = (name: string | undefined): Stored | undefined => stored.find((each) => each.name === name);
  // A tensor with a second use can't be fitted to the first alone.
  const changedAs = (name: string | undefined): Tensor | undefined =>
    tensors.find((each) => each.name === name && !isWhole(each) && (readers.get(name)?.length ?? 0) <= 1);

  function sight(node: GraphNode): Sighting | undefined {
    const {
      op,
      attributes,
      inputs: [, weight = "", bias],
      outputs: [output = ""],
    } = node;
    const rank = changedAs(weight)?.shape.length;
    if (op === "Conv") return { weight, bias, output, isTransposed: false };
    if (
      op === "Gemm" &&
      !attributes.get("transA")?.int &&
      ["alpha", "beta"].every((name) => (attributes.get(name)?.float ?? 1) === 1)
    )
      return { weight, bias, output, isTransposed: !attributes.get("transB")?.int };
    if (op === "MatMul" && (rank === 1 || rank === 2)) {
      const sum = onlyReader(output)?.op === "Add" ? onlyReader(output) : undefined;
      const added = sum?.inputs.find(storedAs);
      return {
        weight,
        bias: added,
        output: added ? sum!.outputs[0]! : output,
        isTransposed: true,
        units: rank === 1 ? 1 : undefined,
      };
    }
    if (op !== "LinearClassifier" && op !== "LinearRegressor") return undefined;
    const units = attributes.get("intercepts")?.floats.length || (attributes.get("targets")?.int ?? 1);
    return {
      weight: nameIn(node, "coefficients"),
      bias: nameIn(node, "intercepts"),
      output,
      isTransposed: false,
      units,
    };
  }

  return nodes.flatMap((node): OnnxLayer[] => {
    const seen = sight(node);
    const weight = changedAs(seen?.weight);
    if (!seen || !weight) return [];
    const { isTransposed, output, units = weight.shape[isTransposed ? 1 : 0]! } = seen;
    const added = storedAs(seen.bias)?.count === units ? storedAs(seen.bias) : undefined;
    const bias = added && changedAs(added.name);
    const groups = node.attributes.get("group")?.int ?? 1;
    const isRectified = onlyReader(output)?.op === "Relu";
    const offset = added && !bias ? valuesIn(added) : undefined;
    return [
      { node, weight, bias, offset, units, width: sizeOf(weight.shape) / units, groups, isTransposed, isRectified },
    ];
  });
}
