/** Settles how one set of data will be read and run, before any long work. */
import { phrase } from "../../checker/base/index.js";
import type { Predicate, Reading } from "../../checker/format/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { quoted } from "../base/wording.js";
import type { Dataset } from "../data/types.js";
import { option } from "../options/table.js";
import type { Runner, Session } from "../runtime/types.js";
import { chooseFeatures, type Features } from "./features.js";
import { demandColumn, labelColumn } from "./names.js";
import { idColumns } from "./predictions.js";

export interface DataRequest {
  data: Dataset;
  reading: Reading;
  label?: string;
  by?: readonly string[];
  /** Scores that were computed elsewhere. */
  predictions?: Dataset;
}

export interface DataPlan {
  data: Dataset;
  /** As it was given, with any column that was set aside added to `drop`. */
  reading: Reading;
  label: number;
  by: readonly number[];
  /** The model's own names for its classes. */
  classes: readonly string[] | undefined;
  /** Absent only if the scores come from elsewhere, and the data doesn't hold the model's inputs. */
  run?: { features: Features; session: Session };
  predictions?: { source: Dataset; ids: ReturnType<typeof idColumns> };
}

export async function planData(
  runner: Runner,
  { data, reading, label: labelName, by: byNames = [], predictions }: DataRequest,
): Promise<DataPlan> {
  const label = labelColumn(data, labelName, runner.namesFeatures ? runner.slots.map(({ name }) => name) : []);
  const by = [...new Set(byNames.map((name) => demandColumn(data, name, option("by"))))];
  const listy = by
    .map((index) => data.columns[index]!)
    .find(({ kind, shape = [] }) => kind === "images" || shape.some((length) => length > 1));
  if (listy)
    refuse(
      "usage",
      phrase`${option("by")} needs a column with one value a row, and ${quoted(listy.name)} is none.`,
      option("by"),
    );
  const ids = predictions && idColumns(data, predictions, label);
  const plan: DataPlan = {
    data,
    reading,
    label,
    by,
    classes: runner.classes,
    predictions: predictions && { source: predictions, ids },
  };
  try {
    const features = await chooseFeatures(data, runner, { reading, label, aside: [...by, ...(ids ? [ids[0]] : [])] });
    const session = await runner.open(features.form);
    const drop = [...(reading.drop ?? []), ...features.setAside.map((index) => data.columns[index]!.name)];
    return {
      ...plan,
      reading: drop.length > 0 ? { ...reading, drop } : reading,
      classes: runner.classes ?? session.classes,
      run: { features, session },
    };
  } catch (error) {
    const holdsNoInputs = data.columns.every((_, index) => index === label || by.includes(index) || index === ids?.[0]);
    if (predictions && holdsNoInputs && error instanceof Refusal) return plan;
    throw error;
  }
}

/** Whether every row has the shape that the program was derived for. The `real` route holds for that shape alone. */
export function fitsProgram({ run }: DataPlan, { options: { dims } }: Predicate["import"]): boolean {
  return (
    run?.session.hasOneShape === true &&
    Object.entries(run.session.dims).every(([name, length]) => dims[name] === length)
  );
}
