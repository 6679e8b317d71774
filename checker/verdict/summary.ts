import type { Obligation } from "../files/discharge.js";
import { remarksOf } from "../format/remarks.js";
import { type AnyStatement, evidenceOf, isProved } from "../format/statement.js";
import type { Predicate, Subject } from "../format/v1/types.js";
import type { Evidence, Sample, Score, StatedTask, TestSet, TrainingSet } from "../format/v2/types.js";
import type { Analysis } from "../kernel/analysis.js";
import type { Replayed } from "../kernel/statement.js";
import type {
  AnySummary,
  Audited,
  FileSummary,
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

const filesOf = (files: readonly Subject[]): FileSummary[] =>
  files.map(({ name, digest, annotations }) => ({ name, sha256: digest.sha256, size: annotations.size }));

const summariseScore = ({ examples, errors, loss }: Score, bound: number): ScoreSummary => ({
  examples,
  errors: errors ?? null,
  loss: errors === undefined ? Number(loss) : Number(errors) / Number(examples),
  bound,
});

function summariseSample(
  name: "test" | "train",
  sample: Sample,
  bound: number,
  { met, audited }: Confirmed,
): SampleSummary {
  const { label, duplicates, confusion, predictions } = sample;
  const baseline = Number(sample.baseline);
  return {
    ...summariseScore(sample, bound),
    vacuous: bound >= baseline,
    baseline,
    label,
    data: filesOf(sample.data),
    duplicates,
    ...(confusion && { confusion }),
    ...(predictions && { predictions: { ...predictions, data: filesOf(predictions.data) } }),
    checked: { data: met.includes(name), recount: audited?.recounted.includes(name) ?? false },
  };
}

export function summariseTest(test: TestSet, confirmed: Confirmed): TestSummary {
  return {
    ...summariseSample("test", test, Number(test.bound), confirmed),
    tries: test.tries,
    ...(test.overlap !== undefined && { overlap: test.overlap }),
    parts: test.parts.map((part) => ({ by: part.by, value: part.value, ...summariseScore(part, Number(part.bound)) })),
  };
}

function summariseTraining(train: TrainingSet, confirmed: Confirmed): TrainSummary {
  const stored = toNumberOrNull(train.routes.stored);
  const described = confirmed.met.includes("description") ? toNumberOrNull(train.routes.described) : null;
  return {
    ...summariseSample("train", train, Math.min(stored ?? 1, described ?? 1), confirmed),
    routes: { real: toNumberOrNull(train.routes.real), stored, described },
    describedBits: train.description?.bits ?? null,
    reference: filesOf(train.description?.reference ?? []),
  };
}

function summariseEvidence(
  { runtime, reading, test, train }: Evidence,
  confirmed: Confirmed,
): Pick<Summary, keyof Evidence> {
  return {
    runtime,
    reading,
    ...(test && { test: summariseTest(test, confirmed) }),
    ...(train && { train: summariseTraining(train, confirmed) }),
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
  ...(task.kind === "regression" ? { loss: task.loss, scale: task.scale } : { loss: "zero-one" }),
});

/** Of a statement that the kernel accepted. */
export function summarise(
  statement: AnyStatement,
  { analysis, conditions }: Replayed,
  confirmed: Confirmed,
): AnySummary {
  const { task, claims, import: record } = statement.predicate;
  const { keyid, met, uncovered, ignored, audited } = confirmed;
  const evidence = evidenceOf(statement);
  const measured = evidence && summariseEvidence(evidence, confirmed);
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
    ...remarksOf(statement),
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
