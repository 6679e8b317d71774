import type { Obligation } from "../files/discharge.js";
import { evidenceOf, isProved, isUnopened } from "../format/statement.js";
import type {
  Champion,
  Evidence,
  Predicate,
  Predictions,
  Sample,
  Score,
  StatedTask,
  Statement,
  Subject,
  TrainingSet,
} from "../format/types.js";
import type { Analysis } from "../kernel/analysis.js";
import { drawsIn } from "../kernel/evidence/guarantees.js";
import type { Replayed } from "../kernel/statement.js";
import { summariseResults } from "./results.js";
import type {
  Audited,
  ChampionSummary,
  FileSummary,
  PredictionsSummary,
  ProvedField,
  SampleSummary,
  ScoreSummary,
  Summary,
  TestSummary,
  TrainSummary,
} from "./types.js";

/** What was checked beyond the proof. */
export interface Confirmed {
  keyid: string | null;
  met: readonly Obligation[];
  uncovered?: readonly string[];
  ignored?: readonly string[];
  audited?: Audited;
}

/** JSON has no infinity, and any gap of 1 or more says the same. */
const toNumber = (decimal: string): number => Math.min(Number(decimal), Number.MAX_VALUE);
const toNumberOrNull = (decimal: string | null): number | null => (decimal === null ? null : toNumber(decimal));

export const filesOf = (files: readonly Subject[]): FileSummary[] =>
  files.map(({ name, digest, annotations }) => ({ name, sha256: digest.sha256, size: annotations.size }));

const predictionsOf = ({ data, rerun }: Predictions): PredictionsSummary => ({ data: filesOf(data), rerun });

function summariseScore(score: Score, bound: number): ScoreSummary {
  const { examples, copies, units, errors, loss } = score;
  return {
    examples,
    ...(units && { units }),
    ...(copies !== examples && { countsAs: String(drawsIn(score)) }),
    errors: errors ?? null,
    loss: loss === undefined ? Number(errors) / Number(examples) : Number(loss),
    bound,
  };
}

function summariseSample(
  name: "test" | "train",
  sample: Sample,
  bound: number,
  { countsAreCeilings }: Evidence,
  { met, audited }: Confirmed,
): SampleSummary {
  const { label = null, unit, duplicates, confusion, residuals, notFinite, cautions, predictions } = sample;
  const baseline = Number(sample.baseline);
  return {
    ...summariseScore(sample, bound),
    vacuous: bound >= baseline,
    baseline,
    label,
    ...(unit !== undefined && { unit }),
    data: filesOf(sample.data),
    duplicates,
    ...(confusion && { confusion }),
    ...(residuals && { residuals: { ...residuals, mae: Number(residuals.mae), rmse: Number(residuals.rmse) } }),
    ...(notFinite && { notFinite }),
    ...(!countsAreCeilings && { cautions }),
    ...(predictions && { predictions: predictionsOf(predictions) }),
    checked: { data: met.includes(name), recount: audited?.recounted.includes(name) ?? false },
  };
}

const summariseChampion = ({ files, predictions, ...rest }: Champion, { met }: Confirmed): ChampionSummary => ({
  files: filesOf(files),
  ...rest,
  ...(predictions && { predictions: predictionsOf(predictions) }),
  checked: { files: met.includes("champion") },
});

/** Of evidence that has a test set. */
export function summariseTest(evidence: Evidence, delta: string, confirmed: Confirmed): TestSummary {
  const test = confirmed.audited?.recountedTest ?? evidence.test!;
  const { tries, overlap, parts, classes, log, champion, curves } = test;
  return {
    ...summariseSample("test", test, Number(test.bound), evidence, confirmed),
    ...(test.bound === undefined && { loss: null, bound: null, baseline: null }),
    tries,
    ...(overlap !== undefined && { overlap }),
    parts: parts.map((part) => ({ by: part.by, value: part.value, ...summariseScore(part, Number(part.bound)) })),
    ...(classes && { classes }),
    ...(log && { log }),
    ...(champion && { champion: summariseChampion(champion, confirmed) }),
    ...(!evidence.countsAreCeilings && { results: summariseResults(test, evidence.plan, delta) }),
    ...(curves && { curves }),
  };
}

function summariseTraining(train: TrainingSet, evidence: Evidence, confirmed: Confirmed): TrainSummary {
  const stored = toNumberOrNull(train.routes.stored);
  const described = confirmed.met.includes("description") ? toNumberOrNull(train.routes.described) : null;
  return {
    ...summariseSample("train", train, Math.min(stored ?? 1, described ?? 1), evidence, confirmed),
    routes: { real: toNumberOrNull(train.routes.real), stored, described },
    describedBits: train.description?.bits ?? null,
    reference: filesOf(train.description?.reference ?? []),
  };
}

function summariseEvidence(evidence: Evidence, delta: string, confirmed: Confirmed): Partial<Summary> {
  const { runtime, reading, plan, answer, renamed, test, countsAreCeilings } = evidence;
  const train = confirmed.audited?.recountedTrain ?? evidence.train;
  return {
    ...(runtime && { runtime }),
    reading,
    ...(!countsAreCeilings && { plan, answer }),
    ...(renamed && { renamed }),
    ...(test && { test: summariseTest(evidence, delta, confirmed) }),
    ...(train && { train: summariseTraining(train, evidence, confirmed) }),
  };
}

type Judged = "loss" | "scale";

/** Counts come from the replay. */
function summariseClaims(
  { claims }: Predicate,
  analysis: Analysis,
): Pick<Summary, ProvedField | Judged | "gap" | "holdout"> {
  const { gap, holdout } = claims;
  return {
    structure: claims.structure,
    loss: analysis.loss,
    ...(analysis.scale !== undefined && { scale: analysis.scale }),
    inputs: Object.fromEntries(analysis.inputs.map(({ name, shape }) => [name, shape])),
    epsilon: claims.epsilon,
    parameters: String(analysis.parameters),
    fixedScalars: String(analysis.fixedScalars),
    bits: String(analysis.bits),
    dimension: { kind: claims.dimension.kind, bound: claims.dimension.bound },
    samples: { real: claims.samples.real, stored: claims.samples.stored },
    ...(gap && { gap: { samples: gap.samples, real: toNumberOrNull(gap.real), stored: toNumber(gap.stored) } }),
    ...(holdout && {
      holdout: { samples: holdout.samples, loss: toNumber(holdout.loss), bound: toNumber(holdout.bound) },
    }),
  };
}

const noClaims = (task: StatedTask): Record<ProvedField, null> & Pick<Summary, Judged> => ({
  ...{ structure: null, inputs: null, epsilon: null, parameters: null },
  ...{ fixedScalars: null, bits: null, dimension: null, samples: null },
  ...(task.kind === "regression"
    ? { loss: task.loss, scale: task.scale }
    : { loss: task.kind === "graded" ? null : "zero-one" }),
});

/** Of a statement that the kernel accepted. */
export function summarise(statement: Statement, { analysis, conditions }: Replayed, confirmed: Confirmed): Summary {
  const { task, claims, import: record } = statement.predicate;
  const { keyid, met, uncovered, ignored, audited } = confirmed;
  const evidence = evidenceOf(statement);
  const measured = evidence && summariseEvidence(evidence, claims.delta, confirmed);
  const samples = [measured?.test, measured?.train].filter((sample) => sample !== undefined);
  return {
    ok: true,
    task: task.kind,
    output: task.output,
    delta: claims.delta,
    ...(isProved(statement)
      ? summariseClaims(statement.predicate, analysis!)
      : noClaims(statement.predicate.task as StatedTask)),
    ...measured,
    conditions,
    subjects: filesOf(statement.subject),
    ...statement.predicate.remarks,
    ...(isUnopened(record) && { unopened: true }),
    ...(uncovered?.length ? { uncovered } : {}),
    ...(ignored?.length ? { ignored } : {}),
    weights: record.weights,
    keyid,
    checked: {
      signature: keyid !== null,
      proof: true,
      files: met.includes("subjects"),
      import: audited?.imported ?? false,
      ...(evidence && {
        data: samples.every(({ checked }) => checked.data),
        recount: samples.every(({ checked }) => checked.recount),
        description: met.includes("description"),
      }),
    },
  };
}
