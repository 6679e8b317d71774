/** The activations that recurrent and fused operators name in an attribute. */
import { clip, greater } from "../../../layers/arithmetic.js";
import type { Activation } from "../../../layers/recurrence.js";
import type { Operand, Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";

interface Named {
  /** The defaults of its α and β, as far as it has them. NaN where runtimes share none. */
  defaults: readonly number[];
  apply(u: Tensor, alpha: Operand, beta: Operand): Tensor;
}

const plain = (gate: string): Named => ({ defaults: [], apply: (u) => u.gate(gate) });

const clipped = (u: Tensor, low: Operand, high: Operand): Tensor =>
  typeof low === "number" && typeof high === "number" ? clip(u, low, high) : u.max(low).min(high);

const ACTIVATIONS = new Map<string, Named>([
  ...["relu", "tanh", "sigmoid", "softsign", "softplus"].map((name) => [name, plain(name)] as const),
  ["leakyrelu", { defaults: [Math.fround(0.01)], apply: (u, slope) => u.gate("leaky-relu", slope) }],
  ["elu", { defaults: [1], apply: (u, alpha) => u.gate("elu", alpha) }],
  ["thresholdedrelu", { defaults: [NaN], apply: (u, alpha) => greater(u, alpha).select(u, 0) }],
  ["hardsigmoid", { defaults: [Math.fround(0.2), 0.5], apply: (u, alpha, beta) => clip(u.mul(alpha).add(beta), 0, 1) }],
  ["affine", { defaults: [NaN, NaN], apply: (u, alpha, beta) => u.mul(alpha).add(beta) }],
  ["scaledtanh", { defaults: [NaN, NaN], apply: (u, alpha, beta) => u.mul(beta).gate("tanh").mul(alpha) }],
  ["clip", { defaults: [NaN, NaN], apply: clipped }],
]);

/** Each activation takes the next α and the next β, if it has any use for them. */
export function namedActivations(
  node: Call,
  names: readonly string[],
  alphas: readonly Operand[],
  betas: readonly Operand[],
): Activation[] {
  const unused = [[...alphas], [...betas]];
  return names.map((name) => {
    const named = ACTIVATIONS.get(name.toLowerCase()) ?? node.unsupported(`the activation "${name}" is not read`);
    const [alpha = 0, beta = 0] = named.defaults.map((usual, index) => unused[index]!.shift() ?? usual);
    if (Number.isNaN(alpha) || Number.isNaN(beta))
      node.unsupported(`the activation "${name}" has no default α or β that runtimes share`);
    return (u) => named.apply(u, alpha, beta);
  });
}
