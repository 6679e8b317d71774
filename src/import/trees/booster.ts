/** What XGBoost and LightGBM models share: the input `X`, its mask, and the output `margin`. */
import { refuse } from "../../base/errors.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { divide } from "../../layers/arithmetic.js";
import { Draft } from "../../model/draft.js";
import type { Declared, Imported } from "../../model/importer.js";
import type { Feeds, PlainTensor, Request } from "../../model/request.js";
import { showShape } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Value } from "../../program/value.js";
import type { Rows } from "./routing.js";

const [INPUT, MASK, OUTPUT, MEAN] = ["X", "X.missing", "margin", "mean"];

export interface Objective {
  name: string;
  /** Absent for an objective that says nothing of the task. */
  task?: Declared["task"];
  /** Set where a regression's prediction is a function of the margin, or the margin only ranks. */
  isIndirect?: boolean;
}

export interface Booster {
  features: number;
  objective: Objective;
  /** Of shape [rows, outputs]. */
  margin(draft: Draft, rows: Rows): Tensor;
  /** Set for a random forest that predicts the margin divided by this number of rounds. */
  averagedOver?: number;
}

function rowsFed(feeds: Feeds | undefined, features: number): number {
  const shape = feeds?.get(INPUT)?.shape;
  if (!shape) return 1;
  if (shape.length === 2 && shape[0]! > 0 && shape[1] === features) return shape[0]!;
  return refuse("usage", `The input "X" must have shape [rows, ${features}], not ${showShape(shape)}.`, INPUT);
}

function numberOf(value: PlainTensor["data"][number]): number {
  if (typeof value !== "string") return value === null ? NaN : Number(value);
  const message = `The input "X" must hold numbers, not ${quoted(value)}. Give a category by its code, and a missing value as null.`;
  return refuse("usage", message, INPUT);
}

/** Missing values are no real numbers: they become 0, and are marked in the mask. */
function splitMissing(feeds: Feeds): Map<string, Value> {
  const fed = feeds.get(INPUT);
  if (!fed) return new Map();
  const values = Float64Array.from(fed.data, numberOf);
  return new Map([
    [INPUT, { shape: fed.shape, data: values.map((value) => (Number.isNaN(value) ? 0 : value)) }],
    [MASK, { shape: fed.shape, data: values.map((value) => Number(Number.isNaN(value))) }],
  ]);
}

export function importBooster(file: Source, request: Request, booster: Booster): Imported {
  const { features, objective, averagedOver } = booster;
  const draft = new Draft(request);
  const shape = [rowsFed(request.feeds, features), features];
  const rows = { values: draft.input(INPUT, "float64", shape), missing: draft.input(MASK, "bool", shape) };
  const tensor = draft.builder.labelled(OUTPUT, () => booster.margin(draft, rows));
  const outputs = [{ name: OUTPUT, tensor, floating: true }];
  // Dividing changes no classifier's answer, but a regression loss must be on what the forest predicts.
  const isMeanJudged = objective.task === "regression" && averagedOver !== undefined && averagedOver > 1;
  if (isMeanJudged)
    outputs.push({
      name: MEAN,
      tensor: draft.builder.labelled(MEAN, () => divide(tensor, averagedOver)),
      floating: true,
    });
  if (objective.isIndirect) {
    draft.notes.add(
      `With the objective ${objective.name} the margin is not on the label's scale. A regression loss is on the ${outputs.at(-1)!.name}.`,
    );
  }
  return {
    draft,
    outputs,
    files: [file],
    weights: true,
    declared: { task: objective.task, ...(isMeanJudged && { output: MEAN }) },
    prepare: splitMissing,
  };
}

/** Lists what training left in the file and no prediction reads. */
export function listStatistics(draft: Draft, scalars: number): void {
  const stored = { name: "training_statistics", type: "float32", shape: [scalars] } as const;
  if (scalars > 0) draft.ledger.list(stored, "unused", "no prediction reads gains, weights or counts");
}
