/** Whether a model that was imported again gives the certificate's program. */
import type { Predicate } from "../../checker/format/index.js";
import type { Analysis } from "../../checker/kernel/index.js";
import { grouped, listed } from "../base/wording.js";
import type { LoadedModel } from "../model/importer.js";
import { planTask } from "../model/task.js";
import { splitsOf } from "../program/facts/rules.js";
import { nodesOf, type Program } from "../program/node.js";
import { exactSizeOf } from "../program/shape.js";
import { differences } from "./differences.js";

/** The programs that the model could have given. A certificate doesn't record which of a file's own losses it took. */
function candidatePrograms(model: LoadedModel, { task }: Predicate, analysis: Analysis): Program[] {
  const { kind, output } = task;
  if (kind !== "regression") return [model.program];
  const losses = analysis.loss === "custom" ? [...(model.declared?.losses?.keys() ?? [])] : [analysis.loss];
  const scale = analysis.scale === undefined ? undefined : Number(analysis.scale);
  // A file may give one of its own losses a standard loss's name.
  const declared = analysis.loss === "custom" ? model.declared : undefined;
  return losses.map((loss) => planTask({ ...model, declared }, { task: kind, output, loss, scale }).program);
}

export function countParameters({ program }: LoadedModel): bigint {
  return nodesOf(program).reduce((total, { operation }) => {
    if (operation.op === "route") return total + splitsOf(operation) + BigInt(operation.scaler?.size ?? 0);
    return operation.op === "parameter" ? total + exactSizeOf(operation.shape) : total;
  }, 0n);
}

export function programMismatch(model: LoadedModel, predicate: Predicate, analysis: Analysis): string | undefined {
  const found = candidatePrograms(model, predicate, analysis).map((program) => differences(predicate, program));
  if (found.length === 0) return "the certificate has a loss of its own, and the model declares none";
  if (found.some((parts) => parts.length === 0)) return undefined;
  const counts = `The certificate counts ${grouped(predicate.claims.parameters)} parameters, and the model has ${grouped(countParameters(model))}`;
  return `they differ in ${listed(found[0]!)}. ${counts}`;
}
