/** A Pfaffian chain or a power series writes its coefficients inside its step, where the checker's limit on literals doesn't count them. */
import { createHash } from "node:crypto";
import type { Chain, Op } from "../../checker/format/index.js";
import { Builder, LITERAL_BUDGET } from "../program/builder.js";
import { tiedTo } from "../program/declared.js";
import { REALS, showRange } from "../program/facts/range.js";
import { type Node, nodesOf, type Program, rewrite, rootsOf } from "../program/node.js";
import { Tensor } from "../program/tensor.js";
import { dataOf } from "../program/value.js";
import { allSteps } from "./blame.js";

function coefficientsOf({ reals, links, result }: Chain): string[] {
  const polynomials = [result, ...links.flatMap((link) => (link.form === "linear" ? [link.a, link.b] : [link.a]))];
  return [
    ...reals.map(({ low, high }) => `${low}:${high}`),
    ...polynomials.flat().map(([coefficient]) => coefficient!),
    ...links.flatMap((link) => (link.form === "reciprocal" ? [] : [link.initial])),
    ...links.flatMap((link) => (link.form === "trapped" ? link.p : [])),
  ];
}

/** The coefficients of each distinct chain and series, if with the literals they pass the limit. */
function excessCoefficients(program: Program): string[] {
  const [chains, literals] = [new Map<string, string[]>(), new Map<string, number>()];
  for (const { operation } of allSteps(rootsOf(program).map((root) => root.facts))) {
    if (operation.op === "chain") chains.set(JSON.stringify(operation), coefficientsOf(operation));
    if (operation.op === "series") {
      const { centre, first, stride, initial, p, q } = operation;
      chains.set(JSON.stringify([centre, first, stride, initial, p, q]), [centre, initial, ...p, ...q]);
    }
    if (operation.op === "constant") literals.set(`${operation.shape}:${operation.values}`, operation.values.length);
  }
  const coefficients = [...chains.values()].flat();
  const total = [...literals.values()].reduce((sum, size) => sum + size, coefficients.length);
  return total > LITERAL_BUDGET ? coefficients : [];
}

const WITH_COEFFICIENTS: readonly Op[] = ["chain", "series"];

/** The standard gates' chains are fixed by the rules, so only a step of the model's own can hold what training left. */
const holdsOwnChain = ({ operation, facts }: Node): boolean =>
  WITH_COEFFICIENTS.includes(operation.op) ||
  (facts.body !== undefined && allSteps([facts.body]).some((step) => WITH_COEFFICIENTS.includes(step.operation.op)));

/** Makes the chains' coefficients a `frozen` condition, if they don't fit within the limit on literals. */
export function declareChains(program: Program): Program {
  const holder = nodesOf(program).find(holdsOwnChain);
  const coefficients = holder ? excessCoefficients(program) : [];
  if (coefficients.length === 0) return program;
  const builder = new Builder();
  // The exact values stand in the chains. The leaf carries their number and their digest.
  const digest = (): string => createHash("sha256").update(coefficients.join(" ")).digest("hex");
  const data = { ...dataOf(coefficients.map(() => 0)), digest };
  const fields = { name: "the coefficients of the chains", shape: [coefficients.length], range: showRange(REALS) };
  return rewrite(program, (node, copy) =>
    node === holder ? tiedTo(new Tensor(builder, copy), [builder.frozen(fields, data)]).node : copy,
  );
}
