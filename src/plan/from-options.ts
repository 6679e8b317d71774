/** Makes the one plan that a call is about, from its options, a plan's file, or an earlier certificate. */
import { basename } from "node:path";
import { phrase } from "../../checker/base/index.js";
import type { Plan, PlanFile } from "../../checker/format/index.js";
import { PLAN_FILE_BYTES, parsePlan, planDifference, planFileOf, readPlan } from "../../checker/plan/index.js";
import { refuse } from "../base/errors.js";
import { fileSource } from "../base/source.js";
import { quoted } from "../base/wording.js";
import type { EvaluateOptions } from "../options/calls.js";
import { option } from "../options/table.js";

/** The options that are also fields of a plan. */
const FIELDS = [
  ...["task", "output", "label", "classes", "features", "drop", "dims", "encoding"],
  ...["missing", "threshold", "loss", "scale", "delta", "tries", "by", "unit"],
] as const satisfies readonly (keyof Plan)[] as readonly Field[];

type Field = keyof Plan & keyof EvaluateOptions;
export type PlanOptions = Pick<EvaluateOptions, Field | "plan">;

const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === "object" && Object.keys(value!).length === 0);

function fieldsOf(options: PlanOptions): Partial<PlanFile> {
  const { delta, tries, by } = options;
  const spelled = {
    ...options,
    delta: delta && Number(delta),
    tries: tries && Number(tries),
    by: by && [...new Set(by)],
  };
  return Object.fromEntries(FIELDS.flatMap((name) => (isEmpty(spelled[name]) ? [] : [[name, spelled[name]]])));
}

function statedPlan(given: string | PlanFile): Plan {
  if (typeof given !== "string") return readPlan(given, "the plan");
  const file = fileSource(given, basename(given));
  return parsePlan(file.read(0, Math.min(file.size, PLAN_FILE_BYTES + 1)), quoted(file.name));
}

/** Options may add to a file, and may replace what an `earlier` certificate had. A file leaves nothing of that one's. */
export function planOf(options: PlanOptions, earlier: Plan = {}): Plan {
  const fields = fieldsOf(options);
  const changed = (plan: Plan, changes: Partial<PlanFile>): Plan =>
    readPlan({ ...planFileOf(plan), ...changes }, "the options");
  if (options.plan === undefined) {
    const dims = { ...earlier.dims, ...fields.dims };
    // Another task takes none of the old one's settings.
    const isOther = fields.task !== undefined && fields.task !== (earlier.task ?? (earlier.scale && "regression"));
    return changed(earlier, {
      ...(isOther && { loss: undefined, scale: undefined }),
      ...fields,
      ...(!isEmpty(dims) && { dims }),
    });
  }
  const stated = statedPlan(options.plan);
  for (const [name, value] of Object.entries(fields) as [Field, unknown][]) {
    if (stated[name] === undefined || !planDifference(stated, changed(stated, { [name]: value }))) continue;
    const message = phrase`${option(name)} contradicts the plan, whose "${name}" is ${JSON.stringify(planFileOf(stated)[name])}. Leave the option out, or change the plan.`;
    refuse("usage", message, option(name));
  }
  return changed(stated, fields);
}
