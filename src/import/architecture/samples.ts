/** The small case on which each gate's cost is listed. Any other gate is given single numbers, and its defaults. */

import type { ElementType } from "../../program/element-type.js";
import type { Shape } from "../../program/shape.js";
import type { gates } from "./gates/index.js";

export interface Operand {
  shape: Shape;
  type?: ElementType;
  range?: readonly [number, number];
  /** No parameter moves it, as none moves a token or a tree's feature. */
  isData?: boolean;
}

export interface Sample {
  operands: readonly Operand[];
  fields?: object;
}

const on = (shape: Shape, fields?: object): Sample => ({ operands: [{ shape }], fields });
const bounded = (fields?: object): Sample => ({ operands: [{ shape: [1], range: [-1, 1] }], fields });
const features = (fields: object): Sample => ({ operands: [{ shape: [4], isData: true }], fields });
const alone = (fields: object): Sample => ({ operands: [], fields });

const image = (fields?: object): Sample => on([2, 4, 4], fields);
const sequence = (fields?: object): Sample => on([3, 4], fields);
const graph: Sample = {
  operands: [{ shape: [3, 4] }, { shape: [3, 3], type: "bool", isData: true }],
  fields: { units: 2 },
};
const pair: Sample = { operands: [{ shape: [4] }, { shape: [4], isData: true }] };
const nodes = [{ gate: "linear", units: 4 }];

export const samples: Partial<Record<keyof typeof gates, Sample>> = {
  linear: on([4], { units: 2 }),
  lift: on([2], { matrix: [[0, 1]] }),
  readout: on([4], { units: 2 }),
  embedding: { operands: [{ shape: [3], type: "choice:10", isData: true }], fields: { vocabulary: 10, units: 4 } },
  power: on([1], { exponent: 3 }),
  polynomial: on([1], { degree: 3 }),
  monomials: on([4]),
  clip: on([1], { low: 0, high: 6 }),
  swiglu: on([2]),
  softmax: on([4]),
  "log-softmax": on([4]),
  kan: on([4], { units: 2 }),
  conv: image({ channels: 2, kernel: 3 }),
  "conv-transpose": image({ channels: 2, kernel: 3 }),
  "max-pool": image({ kernel: 2 }),
  "average-pool": image({ kernel: 2 }),
  "global-max-pool": image(),
  "global-average-pool": image(),
  "layer-norm": on([4]),
  "rms-norm": on([4]),
  "group-norm": image({ groups: 1 }),
  "instance-norm": image(),
  "batch-norm": image(),
  attention: sequence({ heads: 2 }),
  "cross-attention": { operands: [{ shape: [3, 4] }, { shape: [5, 4] }], fields: { heads: 2 } },
  "sliding-window-attention": sequence({ heads: 2, window: 2 }),
  "positional-encoding": sequence(),
  "position-embedding": sequence(),
  fourier: bounded({ frequencies: [[1]] }),
  rope: sequence(),
  maxout: on([4], { units: 2 }),
  "winner-take-all": on([4], { units: 2, cells: 3 }),
  "mixture-of-experts": on([4], { experts: 3, units: 2 }),
  "message-passing": graph,
  "graph-conv": graph,
  "graph-attention": graph,
  rnn: sequence({ units: 2 }),
  lstm: sequence({ units: 2 }),
  gru: sequence({ units: 2 }),
  residual: on([4], { nodes }),
  "gated-residual": on([4], { nodes, gating: nodes }),
  repeat: on([4], { times: 2, nodes }),
  "fixed-point": on([4], { nodes }),
  "decision-tree": features({ depth: 2, classes: 3 }),
  "voting-forest": features({ trees: 2, depth: 2, classes: 3 }),
  "additive-forest": features({ trees: 2, depth: 2 }),
  sum: on([4]),
  mean: on([4]),
  max: on([4]),
  min: on([4]),
  floor: bounded(),
  sin: bounded(),
  cos: bounded(),
  "bessel-j": bounded(),
  "spherical-bessel": bounded(),
  sinc: bounded(),
  reshape: on([4], { shape: [2, 2] }),
  parameter: alone({}),
  constant: alone({ value: 2 }),
  positions: alone({ length: 3 }),
  expression: alone({ expression: "1 + 2" }),
  "squared-loss": pair,
  "absolute-loss": pair,
  "cross-entropy-loss": pair,
  "kl-loss": pair,
};
