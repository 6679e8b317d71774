/** Version 3's statement, field for field as in docs/reference/format-v3.md. Any other field is a rejection. */
import {
  boolean,
  type Codec,
  type Codecs,
  int,
  list,
  nullable,
  oneOf,
  optional,
  record,
  refine,
  tagged,
} from "../codec.js";
import { inputLimits } from "../limits.js";
import { files } from "../v1/decode.js";
import type { Subject } from "../v1/types.js";
import { count, decimal, ints, literal, text } from "../v1/values.js";
import type { Description, Remarks, Sources } from "../v2/types.js";
import { names, plan, readingFields } from "./decode-plan.js";
import { predicateFields } from "./decode-program.js";
import { curves, grouping, leaf, result } from "./decode-results.js";
import type * as V3 from "./types.js";

/** One record if the object has this field, and otherwise the other. */
function byField<A, B>(field: string, present: Codec<A>, absent: Codec<B>): Codec<A | B> {
  return (value) => (typeof value === "object" && value !== null && field in value ? present(value) : absent(value));
}

const cautions = list(
  record<V3.Caution>({
    kind: oneOf("unseen-category", "empty-feature", "cut-texts", "unused-rounds", "remote-code", "ran-alone"),
    column: optional(text),
    count: optional(count),
  }),
);

const answer = record<V3.Answer>({
  from: oneOf("label", "scores", "answers", "grades"),
  output: optional(text),
  link: optional(oneOf("sigmoid", "softmax")),
  threshold: optional(literal),
  programThreshold: optional(literal),
});

const score: Codecs<V3.Score> = {
  examples: count,
  copies: count,
  errors: optional(count),
  units: optional(count),
  loss: optional(decimal),
  variance: optional(decimal),
};

const confusion = refine(
  record({ classes: list(text, inputLimits.confusedClasses), counts: list(list(count)) }),
  "a square of counts, with a row for each class",
  ({ classes, counts }) => [counts, ...counts].every(({ length }) => length === classes.length),
);

const predictions = optional(record<V3.Predictions>({ data: files, rerun: count }));
const notFinite = optional(record<V3.NotFinite>({ rows: count, first: count }));

const sample: Codecs<V3.Sample> = {
  ...score,
  data: files,
  label: optional(text),
  unit: optional(text),
  baseline: optional(decimal),
  duplicates: count,
  confusion: optional(confusion),
  residuals: optional(record({ mae: decimal, rmse: decimal, over: count })),
  notFinite,
  predictions,
  cautions,
};

const test = record<V3.TestSet>({
  ...sample,
  tries: count,
  bound: optional(decimal),
  parts: list(record<V3.Part>({ ...score, by: text, value: nullable(text), bound: decimal }), inputLimits.parts),
  overlap: optional(count),
  classes: optional(names),
  log: optional(record({ tool: oneOf("lm-evaluation-harness", "inspect"), task: text, sampled: boolean })),
  champion: optional(record<V3.Champion>({ files, answer, predictions, notFinite, cautions })),
  groupings: list(grouping),
  leaves: list(leaf),
  results: list(result),
  curves: optional(curves),
});

const filesOrNone: Codec<readonly Subject[]> = (value) =>
  Array.isArray(value) && value.length === 0 ? value : files(value);

const description = record<Description>({
  reference: filesOrNone,
  bits: count,
  pools: list(
    record({ width: refine(int, "1, 2, 4 or 8", (width) => [1, 2, 4, 8].includes(width)), tally: boolean }),
    inputLimits.pools,
  ),
  pieces: list(
    byField("pool", record({ pool: int, count }), record({ from: count, length: count })),
    inputLimits.pieces,
  ),
});

const train = record<V3.TrainingSet>({
  ...sample,
  label: text,
  baseline: decimal,
  stages: ints,
  routes: record({ real: nullable(decimal), stored: nullable(decimal), described: nullable(decimal) }),
  description: optional(description),
});

const evidence = refine(
  record<V3.Evidence>({
    runtime: optional(record({ name: text, version: text })),
    plan,
    reading: record<V3.Reading>(readingFields),
    answer,
    renamed: optional(list(record({ feature: text, column: text }))),
    test: optional(test),
    train: optional(train),
  }),
  'an object with "test", "train" or both',
  (found) => found.test !== undefined || found.train !== undefined,
);

const anyTask = { kind: text, output: text };
const positions = refine(int, "at least 1", (stated) => stated >= 1);
const statedTask = tagged<V3.StatedTask>("kind", "a known task", {
  binary: record({ ...anyTask, positions }),
  multiclass: record({ ...anyTask, positions, axis: int }),
  regression: record({
    ...anyTask,
    loss: oneOf("squared", "absolute", "cross-entropy", "kl"),
    scale: refine(literal, "above 0", (scale) => Number(scale) > 0),
  }),
  graded: record(anyTask),
});

const sources = optional(record<Sources>({ model: optional(text), base: optional(text), reference: optional(text) }));
const remarks = optional(record<Remarks>({ sources, taskIsGuess: optional(boolean) }));

export const statement = record<V3.StatementV3>({
  _type: oneOf("https://in-toto.io/Statement/v1"),
  predicateType: oneOf("urn:tamecert:certificate:v3"),
  subject: files,
  predicate: byField(
    "derivation",
    record<V3.ProvedPredicate>({ ...predicateFields, remarks, evidence: optional(evidence) }),
    record<V3.EvidenceOnlyPredicate>({
      import: predicateFields.import,
      remarks,
      task: statedTask,
      claims: record({ delta: decimal }),
      evidence,
    }),
  ),
});
