import { quoted } from "../../base/wording.js";
import { storedValue } from "../../interpreter/stored.js";
import { divide, power } from "../../layers/arithmetic.js";
import type { Operand, Tensor } from "../../program/tensor.js";
import type { Call } from "./gate.js";
import type { Place } from "./place.js";
import type { Site } from "./site.js";
import type { Operator, Syntax } from "./syntax.js";

export interface Expression {
  place: Place;
  syntax: Syntax<Call>;
  /** Differences such as h-1, which must not also be a node's name. */
  hyphenated: readonly string[];
}

const OPERATIONS: Record<Operator, (u: Tensor, v: Operand) => Tensor> = {
  "+": (u, v) => u.add(v),
  "-": (u, v) => u.sub(v),
  "*": (u, v) => u.mul(v),
  "/": divide,
};

function isNumeric(term: Syntax<Call>): boolean {
  if (term.is === "negation") return isNumeric(term.of);
  if (term.is === "power") return isNumeric(term.base) && isNumeric(term.exponent);
  return term.is === "series"
    ? isNumeric(term.first) && term.rest.every(([, v]) => isNumeric(v))
    : term.is === "number";
}

/** Names are read from the site's scope. Calls are numbered from 0 as they finish, to name their parameters. */
export function evaluate(site: Site, { syntax, place, hyphenated }: Expression): Tensor {
  const { builder, scope } = site;
  const ambiguous = hyphenated.find((word) => scope.has(word));
  if (ambiguous) place.fail(`would read ${quoted(ambiguous)} as a subtraction. Name that node with _ in place of -.`);
  let calls = 0;
  const tensor = (term: Syntax<Call>): Tensor => builder.lift(operand(term));

  // An exponent that is written in numbers stays one, so that x^(1/2) is a root and not an exponential.
  const exponent = (term: Syntax<Call>): Operand =>
    isNumeric(term) ? storedValue(tensor(term)).data[0]! : tensor(term);

  const operand = (term: Syntax<Call>): Operand => {
    switch (term.is) {
      case "number":
        return Number(term.text);
      case "name":
        return term.name === "pi" && !scope.has("pi") ? Math.PI : scope.read(term.name, place);
      case "negation":
        return tensor(term.of).neg();
      case "power":
        return power(tensor(term.base), exponent(term.exponent));
      case "series":
        return term.rest.reduce((u, [operator, v]) => OPERATIONS[operator](u, operand(v)), tensor(term.first));
      case "call": {
        const inputs = term.inputs.map(tensor);
        return site.call(calls++).apply(term.call, inputs);
      }
    }
  };
  return tensor(syntax);
}
