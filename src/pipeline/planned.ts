import type { Plan } from "../../checker/format/index.js";
import { planFileOf } from "../../checker/plan/index.js";
import type { EvaluateOptions } from "../options/calls.js";
import { planOf } from "../plan/from-options.js";
import { type GivenModel, type Origin, originOf } from "./import.js";

/** A call's plan, and its options as the plan settles them, for the importer and the proof. */
export function planned<Options extends EvaluateOptions>(
  model: GivenModel,
  given: Options,
  earlier?: Plan,
): { plan: Plan; options: Options; origin: Origin } {
  const origin = originOf(model, given);
  const plan = planOf({ ...given, dims: origin.options.dims }, earlier);
  const { task, output, loss, scale, delta, dims } = planFileOf(plan);
  return { plan, options: { ...given, task, output, loss, scale, delta, dims }, origin };
}
