import type { Margins } from "../../../layers/padding.js";
import {
  atPooledMaxima,
  averagePool,
  globalAveragePool,
  globalMaxPool,
  lpNorm,
  lpPool,
  maxPool,
  type PoolingOptions,
  spatialAxes,
  unpool,
} from "../../../layers/pooling.js";
import { indices, sameShape, showShape } from "../../../program/shape.js";
import type { Tensor } from "../../../program/tensor.js";
import type { Call } from "../call.js";
import type { OperatorTable } from "../table.js";
import { marginsOfMinusInfinity } from "./padding.js";
import { slidingOf } from "./window.js";

function poolingOf(node: Call): PoolingOptions {
  const kernel = node.ints("kernel_shape");
  if (kernel.length !== node.shape(0).length - 2) node.invalid("kernel_shape needs a length for each spatial axis");
  const sliding = slidingOf(node);
  if (typeof sliding.pads === "string" && sliding.dilations?.some((dilation) => dilation > 1)) {
    node.unsupported("runtimes disagree on auto_pad for a dilated window");
  }
  return { ...sliding, kernel, ceil: node.flag("ceil_mode") };
}

export function averaged(node: Call, x: Tensor): Tensor {
  return averagePool(x, { ...poolingOf(node), countPadding: node.flag("count_include_pad") });
}

/** Each entry's place in the flattened tensor. Column-major order reverses only the spatial axes. */
function flatPlaces(x: Tensor, isColumnMajor: boolean): Tensor {
  const order = isColumnMajor ? [0, 1, ...spatialAxes(x).reverse()] : indices(x.rank);
  return x.builder
    .iota(x.size)
    .reshape(order.map((axis) => x.dim(axis)))
    .transpose(order);
}

/** Exporters write uneven padding as a Pad of −∞, which is no real number. It becomes the pooling's own padding. */
function pooledPastPad(node: Call, options: PoolingOptions): Tensor | undefined {
  const pad = node.isConstant(0) ? undefined : node.producer(0);
  const margins = pad && marginsOfMinusInfinity(pad);
  const { pads = [], ceil } = options;
  const isZero = (own: Margins): boolean => own.every((length) => length === 0);
  if (!margins?.slice(0, 2).every(isZero) || typeof pads === "string" || !pads.every(isZero) || ceil) return undefined;
  return maxPool(pad!.tensor(0), { ...options, pads: margins.slice(2) });
}

function maxUnpool(node: Call): Tensor {
  const x = node.tensor(0);
  const { kernel, strides, pads } = poolingOf(node);
  const sizes = kernel.map((length, axis) => {
    const [before, after] = Array.isArray(pads) ? (pads[axis] ?? [0, 0]) : [0, 0];
    return (x.dim(axis + 2) - 1) * (strides?.[axis] ?? 1) + length - before - after;
  });
  const shape = [x.dim(0), x.dim(1), ...sizes];
  if (node.has(2) && !sameShape(node.numbers(2), shape)) {
    node.unsupported(`runtimes disagree on what the indices mean where output_shape is not ${showShape(shape)}`);
  }
  return unpool(x, node.index(1), shape);
}

function orderOf(node: Call): number {
  const p = node.isBefore(2) ? node.float("p", 2) : node.int("p", 2);
  return p > 0 ? p : node.invalid("p must be positive");
}

export const pooling: OperatorTable = {
  MaxPool(node) {
    const [x, options, isColumnMajor] = [node.tensor(0), poolingOf(node), node.flag("storage_order")];
    if (!node.wants(1)) return pooledPastPad(node, options) ?? maxPool(x, options);
    return [maxPool(x, options), node.typed(atPooledMaxima(x, flatPlaces(x, isColumnMajor), options), "int64")];
  },
  AveragePool: (node) => averaged(node, node.tensor(0)),
  LpPool: (node) => lpPool(node.tensor(0), orderOf(node), poolingOf(node)),
  GlobalAveragePool: (node) => globalAveragePool(node.tensor(0)),
  GlobalMaxPool: (node) => globalMaxPool(node.tensor(0)),
  GlobalLpPool: (node) => lpNorm(node.tensor(0), orderOf(node), spatialAxes(node.tensor(0))),
  MaxUnpool: maxUnpool,
};
