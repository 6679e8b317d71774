/** Standard gates whose own steps would overflow, or be slow, in floating point. Tests hold each to its definition. */
import { broadcastShapes } from "../program/shape.js";
import type { Value } from "../program/value.js";
import { alongAxis, elementwise, greatest, total } from "./arithmetic.js";

type GateKernel = (premises: readonly Value[]) => Value;

/** By the series (2/√π)·exp(−u²)·Σ 2ⁿu²ⁿ⁺¹/(2n+1)!!, whose terms all have one sign. */
function erf(u: number): number {
  if (Math.abs(u) > 6) return Math.sign(u);
  let sum = u;
  for (let term = u, odd = 3; Math.abs(term) > 1e-17 * Math.abs(sum); odd += 2) {
    term *= (2 * u * u) / odd;
    sum += term;
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-u * u) * sum;
}

function softmax(line: Float64Array): Float64Array {
  const top = greatest(line);
  if (top === -Infinity) return line.fill(0);
  const weights = line.map((score) => Math.exp(score - top));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

function logSumExp(line: Float64Array): number[] {
  const top = greatest(line);
  return [top + Math.log(total(line.map((score) => Math.exp(score - top))))];
}

const pointwise =
  (f: (u: number) => number): GateKernel =>
  ([u]) => ({ shape: u!.shape, data: u!.data.map(f) });

const softmaxKernel: GateKernel = ([u]) => ({ shape: u!.shape, data: alongAxis(u!, -1, u!.shape, softmax) });

const maskedSoftmax: GateKernel = (premises) => {
  const shape = broadcastShapes(...premises.map((premise) => premise.shape));
  return softmaxKernel([
    { shape, data: elementwise(premises, shape, (score, mask) => (mask > 0 ? score : -Infinity)) },
  ]);
};

const logSumExpKernel: GateKernel = ([u]) => {
  const shape = u!.shape.with(-1, 1);
  return { shape, data: alongAxis(u!, -1, shape, logSumExp) };
};

export const gateKernels: ReadonlyMap<string, GateKernel> = new Map([
  ["std:erf", pointwise(erf)],
  ["std:atan", pointwise(Math.atan)],
  ["std:tanh", pointwise(Math.tanh)],
  ["std:sqrt", pointwise((u) => Math.sqrt(Math.max(u, 0)))],
  ["std:softplus", pointwise((u) => Math.max(u, 0) + Math.log1p(Math.exp(-Math.abs(u))))],
  ["std:softmax", softmaxKernel],
  ["std:masked-softmax", maskedSoftmax],
  ["std:log-sum-exp", logSumExpKernel],
]);
