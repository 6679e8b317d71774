/** Version 3's statement, field for field as in docs/reference/format-v3.md. Any other field is a rejection. */
import { boolean, byField, type Codecs, list, nullable, oneOf, optional, record, refine, tagged } from "../codec.js";
import { inputLimits } from "../limits.js";
import { files } from "../v1/decode.js";
import { count, decimal, ints, literal, text } from "../v1/values.js";
import { anyTask, confusion, description, remarks, scoredTasks } from "../v2/decode.js";
import { names, plan, readingFields } from "./decode-plan.js";
import { predicateFields } from "./decode-program.js";
import { curves, grouping, leaf, result } from "./decode-results.js";
import type * as V3 from "./types.js";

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

const statedTask = tagged<V3.StatedTask>("kind", "a known task", { ...scoredTasks, graded: record(anyTask) });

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
