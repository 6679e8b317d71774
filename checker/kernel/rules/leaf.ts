/** The leaves, and the step that turns a value into fresh ones. */

import { refuse } from "../../base/rejection.js";
import type { Fields } from "../../format/types.js";
import { type Kind, type Rule, source } from "../facts.js";
import { between, hull, isWithin, parseRange, point, type Range, show } from "../range.js";
import { checkShape, showShape, sizeOf } from "../shape.js";
import { type ValueType, valueType } from "../value-types.js";

const REAL_PARAMETERS: Kind = { finite: false, degree: 1n, cost: { kind: "real" } };

function declaredRange(step: Fields["parameter"], type: ValueType): Range {
  if (step.range === undefined) return type.range;
  const range = parseRange(step.range);
  if (!isWithin(range, type.range))
    refuse(`${step.range} is not within ${show(type.range)}, the range of ${step.type}`);
  return range;
}

export const input: Rule<"input"> = (step) => {
  const type = valueType(step.type);
  if (step.axes && step.axes.length !== step.shape.length) refuse("axes must have an entry for each axis");
  const finite = type.values !== undefined;
  return source(step.op, step.shape, declaredRange(step, type), { finite, readsInput: true });
};

export const parameter: Rule<"parameter"> = (step) => {
  const type = valueType(step.type);
  const { values } = type;
  const kind: Kind = values === undefined ? REAL_PARAMETERS : { cost: { kind: "discrete", values } };
  return source(step.op, step.shape, declaredRange(step, type), kind);
};

export const constant: Rule<"constant"> = ({ op, shape, values }) => {
  if (sizeOf(checkShape(shape)) !== BigInt(values.length)) {
    refuse(`${values.length} values don't fill the shape ${showShape(shape)}`);
  }
  return source(op, shape, values.map((value) => point(Number(value))).reduce(hull));
};

export const frozen: Rule<"frozen"> = (step) => source(step.op, step.shape, parseRange(step.range));

export const iota: Rule<"iota"> = (step) => source(step.op, [step.length], between(0, step.length - 1));

/** The fresh parameters take every value that u does, so the class only grows. */
export const reparameterise: Rule<"reparameterise"> = (step, [u]) => {
  if (u.readsInput) refuse("its premise must read no input");
  return source(step.op, u.shape, u.range, { structure: u.structure, ...REAL_PARAMETERS });
};
