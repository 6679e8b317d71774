/** Runs a proof's expanded steps with the engine's evaluator, beside the facts that the kernel replays for each. */
import { Expansion } from "../../checker/kernel/expansion.js";
import { resolve } from "../../checker/kernel/scopes.js";
import { applyStep } from "../../src/interpreter/index.js";
import { interpret, operationOf } from "../../src/program/scope.js";
import { sizeOf } from "../../src/program/shape.js";

export const evaluate = (operation, premises) => applyStep(operation, premises, {})[0];

const QUARTERS = Array.from({ length: 25 }, (_, index) => index / 4 - 3);
const DISCRETE = { int2: [-2, -1, 0, 1], "choice:3": [0, 1, 2] };

/** Read from the leaf's own text, so that no range of the kernel's decides what is tried. Half the draws are extremes. */
function drawLeaf({ type, shape, range = "(-inf, inf)" }, { pick }) {
  const [low, high] = range.slice(1, -1).replaceAll("inf", "Infinity").split(",").map(Number);
  const inRange = (x) => (range[0] === "[" ? x >= low : x > low) && (range.endsWith("]") ? x <= high : x < high);
  const allowed = DISCRETE[type] ?? QUARTERS.filter(inRange);
  const choices = pick([allowed, [allowed[0], allowed.at(-1)]]);
  return { shape, data: Float64Array.from({ length: sizeOf(shape) }, () => pick(choices)) };
}

/** Each entry is `{ operation, premises, value, facts }`. */
export function trace(proof, dice) {
  const { program } = new Expansion(resolve(proof));
  const entries = [];
  const apply = (step, premises) => {
    if (step.op === "call")
      return interpret(
        proof.definitions.find(({ name }) => name === step.definition),
        premises,
        apply,
      );
    const operation = operationOf(step);
    const value =
      "type" in step
        ? drawLeaf(step, dice)
        : run(
            operation,
            premises.map((premise) => premise.value),
          );
    entries.push({ operation, premises, value, facts: program[entries.length] });
    return [entries.at(-1)];
  };
  const [output] = interpret({ premises: [], steps: proof.derivation, results: [proof.outputs[0].step] }, [], apply);
  return { entries, output, program };
}

/** Binary64 stands in for the reals only at moderate magnitudes. NaN marks the rest, and spreads downstream. */
export const isTrusted = ({ data }) => data.every((x) => x === 0 || (Math.abs(x) > 1e-9 && Math.abs(x) < 1e6));

function run(operation, premises) {
  const isFar = ["exp", "chain"].includes(operation.op) && premises[0].data.some((x) => Math.abs(x) > 12);
  if (premises.every(isTrusted) && !isFar) return evaluate(operation, premises);
  const { shape, data } = evaluate(
    operation,
    premises.map((value) => ({ ...value, data: value.data.map(() => 1) })),
  );
  return { shape, data: data.map(() => NaN) };
}

export const SMOOTH = ["reciprocal", "rsqrt", "exp", "log", "sin", "cos", "chain"];
const map = (value, change) => ({ shape: value.shape, data: value.data.map(change) });
const select = (condition, then, otherwise) => evaluate({ op: "select" }, [condition, then, otherwise]);
const minus = (u, v) => evaluate({ op: "subtract" }, [u, v]);

/** A branching step's value at `now`, with each test's outcome held as it was for the premises `was`. */
function withOutcomesFixed({ operation, value }, was, now) {
  switch (operation.op) {
    case "step":
    case "argmax":
    case "ranks":
    case "floor":
      return value;
    case "max":
      return select(minus(was[0], was[1]), now[0], now[1]);
    case "min":
      return select(minus(was[0], was[1]), now[1], now[0]);
    case "abs":
      return select(
        was[0],
        now[0],
        map(now[0], (x) => -x),
      );
    case "positive":
      return select(
        was[0],
        now[0],
        map(now[0], () => 1),
      );
    case "reduce-max": {
      const ranks = evaluate({ op: "ranks", axis: operation.axis }, was);
      return evaluate({ op: "sum", axes: [operation.axis] }, [
        select(
          ranks,
          map(now[0], () => 0),
          now[0],
        ),
      ]);
    }
    default:
      return evaluate(operation, now);
  }
}

/** The coordinates that are seen to change along the line. */
export const moving = ({ line: [start, ...rest] }) =>
  start.data.filter((x, index) => rest.some(({ data }) => Math.abs(data[index] - x) > 1e-9)).length;

/**
 * Gives each entry its `line`: its values at t = 0, 1, … as the real parameters, and each lifted variable whose argument
 * moves, go along a straight line. That is the polynomial whose degree the kernel states.
 */
export function moveAlongLine(entries, points, { pick }) {
  const times = Array.from({ length: points }, (_, t) => t);
  for (const entry of entries) {
    const { operation, premises, value } = entry;
    const isLifted = SMOOTH.includes(operation.op);
    const isReal = operation.op === "reparameterise" || (operation.op === "parameter" && operation.type === "float32");
    if (isReal || (isLifted && moving(premises[0]) > 0)) {
      const direction = value.data.map(() => pick([-1, -0.5, 0.5, 0.75]));
      entry.line = times.map((t) => map(value, (x, index) => x + t * direction[index]));
    } else if (isLifted || premises.length === 0) {
      entry.line = times.map(() => value);
    } else {
      const was = premises.map((premise) => premise.value);
      entry.line = times.map((t) =>
        withOutcomesFixed(
          entry,
          was,
          premises.map(({ line }) => line[t]),
        ),
      );
    }
  }
}
