/** The engine's side of these tests: its proofs, and what its own facts and count say of anybody's. */

import { halfPlanes } from "../../scripts/vectors/sample.js";
import { bestStages } from "../../src/claims/stages.js";
import { tallyUp } from "../../src/claims/tally.js";
import { allSteps } from "../../src/derive/blame.js";
import { Builder } from "../../src/program/builder.js";
import { Structure, structureName } from "../../src/program/facts/facts.js";
import { expand } from "../../src/program/facts/infer.js";
import { isWithin } from "../../src/program/facts/range.js";
import { splitsOf } from "../../src/program/facts/rules.js";
import { sizeOf } from "../../src/program/shape.js";
import { prove } from "../support/prove.js";

export const BINARY = { kind: "binary", output: "y", threshold: "0" };

/** A hand-written statement, around the engine's proof of this program. */
export function statementFor(program, task = BINARY, wanted = {}) {
  const statement = { ...halfPlanes(), predicateType: "urn:tamecert:certificate:v3" };
  Object.assign(statement.predicate, prove(program, task, { epsilon: "0.05", delta: "0.05", ...wanted }));
  return JSON.parse(JSON.stringify(statement));
}

/** `build` takes makers of leaves, and returns the output, or the output with a regression's label and loss. */
export function programOf(build) {
  const builder = new Builder();
  const leaf =
    (op, name) =>
    (shape, fields = {}) =>
      builder[op]({ name, type: "float32", shape, ...fields });
  const [output, label, loss] = [
    build({ builder, input: leaf("input", "x"), parameter: leaf("parameter", "w") }),
  ].flat();
  const regression = loss && { label: label.node, loss: loss.node };
  return {
    inputs: builder.inputs,
    outputs: [{ name: "y", node: output.node }],
    regression,
    definitions: builder.definitions,
  };
}

/** The step that the last tests read. */
function testedBy({ task, outputs, derivation }) {
  if (task.kind === "regression") return task.loss;
  const output = outputs.find(({ name }) => name === task.output).step;
  return task.head ? derivation.find(({ id }) => id === output).premises[0] : output;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const bitsOf = (type) =>
  type.startsWith("choice:") ? Math.ceil(Math.log2(type.slice(7))) : Number(/\d+/.exec(type) ?? 1);

/** The formulas of docs/reference/theory.md in floats, on the engine's count. Nothing of the kernel's is used. */
function boundsOf({ derivation, claims, task }, tested) {
  const tally = tallyUp({ tested, count: task.kind === "regression" ? 1 : sizeOf(tested.shape) });
  const growth = (m) => (tally.hasNumber ? bestStages(tally, m).bits : Infinity);
  const divisors = derivation.map(({ splits: V, trees: T }) =>
    V === undefined ? 0 : Math.log((V + 1) * (V + 2) * T * (T + 1)),
  );
  const confidence = Math.log(2 / claims.delta) + sum(divisors);
  return {
    growth,
    real: (m) => (32 / 31) * Math.sqrt((Math.LN2 * growth(32 * m)) / (2 * m)) + Math.sqrt(confidence / (2 * m)),
    stored: (m) => Math.sqrt((claims.bits * Math.LN2 + confidence) / (2 * m)),
  };
}

const atMost = (value, bound) => value <= Number(bound) * (1 + 1e-12);

/** The claims of a predicate that are stronger than the engine derives for its program. */
export function overstated(predicate) {
  const { claims, derivation, outputs, task } = predicate;
  const [tested, ...rest] = expand(predicate, [
    testedBy(predicate),
    ...outputs.map(({ step }) => step),
    ...derivation.map(({ id }) => id),
  ]);
  const steps = allSteps(rest);
  const structure = [tested, ...rest.slice(0, outputs.length)].reduce(
    (union, facts) => union | facts.structure,
    Structure.algebraic,
  );
  const leaves = derivation.filter(({ op }) => op === "parameter");
  const splits = sum(derivation.filter(({ op }) => op === "route").map((routing) => Number(splitsOf(routing))));
  const { growth, real, stored } = boundsOf(predicate, tested);
  const { dimension, samples, gap, epsilon } = claims;
  const uses = (op, kind) => !steps.some(({ operation }) => operation.op === op) || claims.conditions.includes(kind);
  const holds = {
    sideConditions: !steps.some(({ fault }) => fault) && (task.kind !== "regression" || isWithin(tested.range, 0, 1)),
    structure: [0, 1, 2, 3, 4, 5, 6, 7].some((more) => structureName(structure | more) === claims.structure),
    parameters: atMost(splits + sum(leaves.map(({ shape }) => sizeOf(shape))), claims.parameters),
    bits: atMost(sum(leaves.map(({ shape, type }) => sizeOf(shape) * bitsOf(type))), claims.bits),
    conditions: uses("constant", "literal") && ["frozen", "fixed-point", "analytic"].every((op) => uses(op, op)),
    dimension: dimension.bound === null || atMost(growth(Number(dimension.bound) + 1), Number(dimension.bound) + 1),
    realSamples: samples.real === null || atMost(real(Number(samples.real)), epsilon),
    storedSamples: atMost(stored(Number(samples.stored)), epsilon),
    realGap: !gap?.real || atMost(real(Number(gap.samples)), gap.real),
    storedGap: !gap || atMost(stored(Number(gap.samples)), gap.stored),
    holdout: !claims.holdout || holdoutHolds(claims),
  };
  return Object.keys(holds).filter((claim) => !holds[claim]);
}

function holdoutHolds({ holdout: { samples, loss, bound }, delta }) {
  const term = (p, q) => (p === 0 ? 0 : p * Math.log(p / q));
  const divergence = term(Number(loss), bound) + term(1 - loss, 1 - bound);
  return atMost(loss, bound) && atMost(Math.log(1 / delta) / samples, divergence);
}
