/** Random programs, built with the engine's builder from every primitive step but fixed points and routings. */
import fc from "fast-check";
import { Builder } from "../../src/program/builder.js";
import { sizeOf } from "../../src/program/shape.js";

/** Draws from fast-check's generator, so that a failure is reproducible and shrinks. */
function diceOf(draw) {
  const int = (min, max) => draw(fc.noBias, fc.integer({ min, max }));
  return { int, pick: (items) => items[int(0, items.length - 1)] };
}

/** Both ends of each range are multiples of 1/4, which the draws in trace.ts can hit exactly. */
const RANGES = [
  undefined,
  undefined,
  "[-1, 1]",
  "[0, 2]",
  "(0, 3]",
  "[-3, -0.5]",
  "[-2, 0)",
  "(-1, 0.25)",
  "[0.5, inf)",
];
const SHAPES = [
  [2, 2],
  [2, 2],
  [1, 2],
  [2, 1],
  [1, 1],
];
const GATES = "relu sign sqrt reciprocal sigmoid tanh softplus softsign silu erf atan gelu softmax log-softmax".split(
  " ",
);

const whenProvable = (attempt, fallback) => (attempt.facts.fault ? fallback() : attempt);
const onPositive = (op) => (u) => whenProvable(u[op](), () => u.positive()[op]());
const onBounded = (op) => (u) => whenProvable(u[op](), () => u.max(-2.5).min(4)[op]());
const finite = (u) => (u.facts.finite ? u : u.step());

/** Each takes tensors that broadcast to [2, 2], and gives another. */
const MOVES = [
  (u, v) => u.add(v),
  (u, v) => u.sub(v),
  (u, v) => u.mul(v),
  (u) => u.mul(u),
  (u) => u.neg(),
  (u, _, { int }) => u.pow(int(0, 3)),
  (u, _, { pick }) => u.sum(...pick([[0], [1], [0, 1]])),
  (u, _, { int }) => u.mean(int(0, 1)),
  (u, _, { int }) => u.cumsum(int(0, 1)),
  (u, v) => u.broadcast([2, 2]).contract(v.broadcast([2, 2])),
  (u, v) => u.broadcast([2, 2]).scatterAdd(finite(v).broadcast([2, 2]).slice(0, 0, 1).reshape([2]), 2),
  (u) => u.transpose([1, 0]),
  (u, v) => u.builder.concatenate([u.broadcast([2, 2]), v.broadcast([2, 2])], 1).slice(1, 3, 2, -2),
  (u) => u.broadcast([2, 2]).reshape([4]).windows(0, 2, 1, 2),
  (u, v) => u.reshape([-1]).gather(finite(v)),
  (u) => u.step(),
  (u, v) => u.max(v),
  (u, v) => u.min(v),
  (u) => u.abs(),
  (u) => u.positive(),
  (u, v) => finite(v).select(u, v),
  (u, _, { int, pick }) => u[pick(["reduceMax", "argmax", "ranks"])](int(0, 1)),
  (u) => u.exp(),
  ...["reciprocal", "rsqrt", "log"].map(onPositive),
  ...["floor", "sin", "cos"].map(onBounded),
  (u, _, { pick }) => u.gate(pick(GATES)),
  (u, v) => u.gate("masked-softmax", finite(v).step()),
  (u) => u.gate("layer-norm", 0.25),
  // A share, and near misses that must not get its tighter range.
  (u, v, { pick }) => {
    const term = pick([u.abs(), u.abs(), u]);
    return term.mul(pick([term, term, v.abs()]).sum(1).positive().reciprocal());
  },
  (u, v) => u.builder.compose("block", "block", () => u.mul(v).gate("relu").add(u)),
  (u) => (u.facts.readsInput ? u : u.builder.emit({ op: "reparameterise" }, [u])),
];

function randomProgram(dice) {
  const { int, pick } = dice;
  const builder = new Builder();
  const real = (name) => {
    const range = pick(RANGES);
    return { name, type: "float32", shape: pick(SHAPES), ...(range && { range }) };
  };
  const shape = pick(SHAPES);
  const pool = [
    builder.constant(
      Array.from({ length: sizeOf(shape) }, () => int(-8, 8) / 4),
      shape,
    ),
    builder.iota(2).reshape([1, 2]),
    builder.input({ name: "tokens", type: "int2", shape: pick(SHAPES) }),
    builder.parameter({ name: "votes", type: "choice:3", shape: pick(SHAPES) }),
    builder.input(real("x")),
    builder.parameter(real("v")),
    builder.parameter(real("w")),
  ];
  // Recent tensors are preferred, which makes programs deep and leaves few steps unused.
  const operand = (reach) => pool.at(-int(1, Math.min(reach, pool.length)));
  for (let moves = int(3, 12); moves > 0; moves--) pool.push(pick(MOVES)(operand(2), operand(12), dice));
  const output = pool.at(-1).add(operand(4));
  return { inputs: builder.inputs, outputs: [{ name: "y", node: output.node }], definitions: builder.definitions };
}

export const forRandomPrograms = (seed, numRuns, holds) =>
  fc.assert(
    fc.property(fc.gen(), (draw) => {
      const dice = diceOf(draw);
      holds(randomProgram(dice), dice);
    }),
    { seed, numRuns },
  );
