/** What a certificate says of any set of rows, from its measurement. */
import { type Phrase, phrase } from "../../checker/base/index.js";
import {
  inputLimits,
  type NotFinite,
  type Predictions,
  type Sample,
  type Score,
  type Subject,
} from "../../checker/format/index.js";
import type { Measurement } from "../measure/measure.js";
import type { PassResult } from "../measure/model-pass.js";
import { adviceOnOrder } from "../metrics/class-order.js";
import { baselineOverUnits, confusionOf, hasLoss } from "../metrics/loss.js";
import { figure, type RowList } from "../metrics/moments.js";

const MILLION = 1e6;
const MOST_REORDERED = 1024;

/** The digests of a set's own files, and of any predictions. */
export interface DataSubjects {
  data: readonly Subject[];
  predictions?: readonly Subject[];
}

export function notFiniteOf({ outcomes: { isNotFinite } }: PassResult): { notFinite?: NotFinite } {
  const first = isNotFinite?.indexOf(1) ?? -1;
  if (first < 0) return {};
  return {
    notFinite: { rows: String(isNotFinite!.reduce((count, flag) => count + flag, 0)), first: String(first + 1) },
  };
}

export const predictionsOf = (
  { rerun }: PassResult,
  data: readonly Subject[] | undefined,
): { predictions?: Predictions } => (data ? { predictions: { data, rerun: String(rerun) } } : {});

export function sampleOf(measured: Measurement, all: RowList, score: Score, files: DataSubjects): Sample {
  const { set, records, model, unit, duplicates } = measured;
  const classes = records.labels && model.rules?.classes;
  const baseline = records.units && classes ? baselineOverUnits(records, all) : model.totals?.baseline;
  const { residuals } = model.totals ?? {};
  return {
    data: files.data,
    ...(set.label !== undefined && { label: set.data.columns[set.label]!.name }),
    ...(unit !== undefined && { unit }),
    ...score,
    // Rounded down, so that a guarantee is sooner called vacuous.
    ...(hasLoss(records) && { baseline: String(Math.floor(Number(figure(baseline! * MILLION))) / MILLION) }),
    duplicates: String(duplicates),
    ...(classes &&
      classes.length <= inputLimits.confusedClasses && {
        confusion: { classes, counts: confusionOf(records).map((row) => row.map(String)) },
      }),
    ...(residuals && {
      residuals: { mae: figure(residuals.mae), rmse: figure(residuals.rmse), over: String(residuals.over) },
    }),
    ...notFiniteOf(model),
    ...predictionsOf(model, files.predictions),
    cautions: model.cautions,
  };
}

/** What the signer may not expect. A model that names its classes can't be given another order. */
export function notesOn({ set, records, model, champion, duplicates }: Measurement): Phrase[] {
  const classes = model.rules?.classes;
  const isNamed = set.model.classes?.some((name, place) => name !== String(place));
  const mayBeReordered =
    classes && records.labels && !isNamed && classes.length <= MOST_REORDERED && !notFiniteOf(model).notFinite;
  const advice = mayBeReordered ? adviceOnOrder(classes, confusionOf(records), records.rows - duplicates) : [];
  return [...model.notes, ...(champion?.notes ?? []).map((note) => phrase`Of the champion: ${note}`), ...advice];
}
