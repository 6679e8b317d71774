/** The table from domain, operator and opset to a lowering. */
import { refuse } from "../../../base/errors.js";
import { quoted } from "../../../base/wording.js";
import type { GraphNode, OnnxModel } from "../proto/model.js";
import { atVersion, type Lowering, type OperatorTable } from "../table.js";
import { activations } from "./activations.js";
import { arithmetic } from "./arithmetic.js";
import { attending } from "./attention.js";
import { casts } from "./casts.js";
import { channelNorms } from "./channel-norms.js";
import { constants } from "./constants.js";
import { control } from "./control.js";
import { convolution } from "./convolution.js";
import { dense } from "./dense.js";
import { einsteinSum } from "./einsum.js";
import { experimental } from "./experimental.js";
import { gathers } from "./gathers.js";
import { logic } from "./logic.js";
import { losses } from "./losses.js";
import { fusedAttention } from "./microsoft/attention.js";
import { fused, simplified } from "./microsoft/fused.js";
import { packed } from "./microsoft/packed.js";
import { quantised } from "./microsoft/quantised.js";
import { machineLearning } from "./ml/index.js";
import { orderings } from "./orderings.js";
import { padding } from "./padding.js";
import { pooling } from "./pooling.js";
import { quantisation } from "./quantisation.js";
import { recurrent } from "./recurrent.js";
import { reductions } from "./reductions.js";
import { resizing } from "./resize.js";
import { sampling } from "./sampling.js";
import { scatters } from "./scatters.js";
import { sequences } from "./sequences.js";
import { shapes } from "./shapes.js";
import { signals } from "./signals.js";
import { slices } from "./slices.js";
import { transcendental } from "./transcendental.js";

const domains: Readonly<Record<string, readonly OperatorTable[]>> = {
  "": [
    activations,
    arithmetic,
    attending,
    casts,
    channelNorms,
    constants,
    control,
    convolution,
    dense,
    einsteinSum,
    experimental,
    gathers,
    logic,
    losses,
    orderings,
    padding,
    pooling,
    quantisation,
    recurrent,
    reductions,
    resizing,
    sampling,
    scatters,
    sequences,
    shapes,
    signals,
    simplified,
    slices,
    transcendental,
  ],
  "ai.onnx.ml": machineLearning,
  "com.microsoft": [fused, fusedAttention, packed, quantised],
};

/** A later opset may change what an operator means. */
const LATEST_OPSETS = new Map([
  ["", 29],
  ["ai.onnx.ml", 5],
  ["com.microsoft", 1],
]);

/** By domain, then by operator. */
export const operators: ReadonlyMap<string, ReadonlyMap<string, OperatorTable[string]>> = new Map(
  Object.entries(domains).map(([domain, tables]) => [
    domain,
    new Map(tables.flatMap((table) => Object.entries(table))),
  ]),
);

export function loweringOf({ domain, op }: Pick<GraphNode, "domain" | "op">, version: number): Lowering | undefined {
  const entry = operators.get(domain)?.get(op);
  return entry && version <= LATEST_OPSETS.get(domain)! ? atVersion(entry, version) : undefined;
}

export function demandKnownOpsets({ opsets }: OnnxModel, name: string): void {
  const [version = 1, latest] = [opsets.get(""), LATEST_OPSETS.get("")!];
  if (version <= latest) return;
  const message = `${quoted(name)} uses opset ${version}, and the latest that can be read is ${latest}. Export it with an earlier one.`;
  refuse("unsupported", message, name);
}
