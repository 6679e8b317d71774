/** The z with z = F(x, z, θ). That it exists and is unique is a condition, not a conclusion. */

import { refuse } from "../../base/rejection.js";
import type { Step } from "../../format/types.js";
import { derive, type Facts, highestDegree, source } from "../facts.js";
import { REALS } from "../range.js";
import { checkShape, sameShape, showShape } from "../shape.js";

/** `apply` expands F on z and the premises. F's own steps are not counted: they are free, or there is no number. */
export function fixedPoint(step: Step<"fixed-point">, premises: readonly Facts[], apply: (z: Facts) => Facts): Facts {
  const z = source(step.op, checkShape(step.shape), REALS, { finite: false, readsInput: true });
  const { shape, range, structure } = apply(z);
  if (!sameShape(shape, z.shape)) refuse(`its result is ${showShape(shape)}, and z is ${showShape(z.shape)}`);
  // With z among the premises, it reads input and is not finite.
  const facts = derive(step.op, [z, ...premises], { shape, range, degree: 1n, adds: structure });
  return { ...facts, unknownDegree: highestDegree(premises) > 0n };
}
