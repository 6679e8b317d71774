import { quoted, suggestion } from "../../base/wording.js";
import type { Declared } from "../../model/importer.js";
import { STANDARD_LOSSES } from "../../program/standard.js";
import type { Tensor } from "../../program/tensor.js";
import type { Values } from "./fields.js";
import type { fileFields } from "./file.js";
import type { Gate } from "./gate.js";
import { nearest, spelling } from "./names.js";
import type { Place } from "./place.js";
import type { Site } from "./site.js";

type File = Values<typeof fileFields>;
type Loss = (output: Tensor, label: Tensor) => Tensor;

const TASK_OF_FIELD = {
  threshold: "binary",
  classAxis: "multiclass",
  loss: "regression",
  scale: "regression",
} as const;

/** The task that the file states, or that its other fields imply. */
function taskOf(file: File, root: Place): Declared["task"] {
  let { task } = file;
  for (const [field, implied] of Object.entries(TASK_OF_FIELD)) {
    if (file[field as keyof File] === undefined) continue;
    task ??= implied;
    if (task !== implied) root.at(field).fail(`is for a ${implied} task, and this one is ${task}.`);
  }
  return task;
}

/** Any own gate with two inputs can be a loss. It is given the output and the label. */
function ownLosses(gates: ReadonlyMap<string, Gate>, site: Site): Map<string, Loss> {
  const lossOf =
    (title: string, gate: Gate): Loss =>
    (output, label) => {
      const place = site.place.at("gates").at(title);
      const call = { place, title, spelled: title, gate, values: {} };
      return site.loss(title).apply(call, [output, label]);
    };
  return new Map(
    [...gates].filter(([, gate]) => gate.arity[0] === 2).map(([name, gate]) => [name, lossOf(name, gate)]),
  );
}

function lossName(wanted: string, known: readonly string[], place: Place): string {
  const hint = (): string => nearest(wanted, known) || ` Use ${known.join(", ")}, or an own gate with two inputs.`;
  return spelling(wanted, known) ?? place.fail(`names ${quoted(wanted)}, which is not a loss.${hint()}`);
}

export function declaredTask(
  file: File,
  outputs: readonly string[],
  gates: ReadonlyMap<string, Gate>,
  site: Site,
): Declared {
  const { output, threshold, classAxis, scale } = file;
  const root = site.place;
  if (output !== undefined && !outputs.includes(output)) {
    root.at("output").fail(`names ${quoted(output)}, which is not in "outputs".${suggestion(output, outputs)}`);
  }
  const task = taskOf(file, root);
  const losses = ownLosses(gates, site);
  const loss = file.loss && lossName(file.loss, [...losses.keys(), ...STANDARD_LOSSES], root.at("loss"));
  if (loss && losses.has(loss) && scale !== undefined) {
    root.at("scale").fail(`is for a standard loss. Scale ${quoted(loss)} in its own definition.`);
  }
  return { task, output, threshold, classAxis, loss, scale, losses };
}
