/** Version 2's statement, field for field as in docs/reference/format-v2.md. Any other field is a rejection. */
import {
  boolean,
  byField,
  type Codec,
  type Codecs,
  dictionary,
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
import { files, predicateFields } from "../v1/decode.js";
import type { Subject } from "../v1/types.js";
import { count, decimal, ints, literal, text } from "../v1/values.js";
import type * as V2 from "./types.js";

const names = optional(list(text));
const reading = record<V2.Reading>({
  output: optional(text),
  threshold: optional(literal),
  classes: names,
  features: names,
  drop: names,
  dims: optional(dictionary(int)),
});

const score: Codecs<V2.Score> = { examples: count, errors: optional(count), loss: optional(decimal) };

export const confusion = refine(
  record({ classes: list(text, inputLimits.confusedClasses), counts: list(list(count)) }),
  "a square of counts, with a row for each class",
  ({ classes, counts }) => [counts, ...counts].every(({ length }) => length === classes.length),
);

const sample: Codecs<V2.Sample> = {
  ...score,
  data: files,
  label: text,
  baseline: decimal,
  duplicates: count,
  confusion: optional(confusion),
  predictions: optional(record({ data: files, rerun: count })),
};

const test = record<V2.TestSet>({
  ...sample,
  tries: count,
  bound: decimal,
  parts: list(record<V2.Part>({ ...score, by: text, value: text, bound: decimal }), inputLimits.parts),
  overlap: optional(count),
});

const filesOrNone: Codec<readonly Subject[]> = (value) =>
  Array.isArray(value) && value.length === 0 ? value : files(value);

export const description = record<V2.Description>({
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

const train = record<V2.TrainingSet>({
  ...sample,
  stages: ints,
  routes: record({ real: nullable(decimal), stored: nullable(decimal), described: nullable(decimal) }),
  description: optional(description),
});

const evidence = refine(
  record<V2.Evidence>({
    runtime: record({ name: text, version: text }),
    reading,
    test: optional(test),
    train: optional(train),
  }),
  'an object with "test", "train" or both',
  (found) => found.test !== undefined || found.train !== undefined,
);

export const anyTask = { kind: text, output: text };
const positions = refine(int, "at least 1", (stated) => stated >= 1);
export const scoredTasks = {
  binary: record({ ...anyTask, positions }),
  multiclass: record({ ...anyTask, positions, axis: int }),
  regression: record({
    ...anyTask,
    loss: oneOf("squared", "absolute", "cross-entropy", "kl"),
    scale: refine(literal, "above 0", (scale) => Number(scale) > 0),
  }),
};
const statedTask = tagged<V2.StatedTask>("kind", "a known task", scoredTasks);

const sources = optional(
  record<V2.Sources>({ model: optional(text), base: optional(text), reference: optional(text) }),
);

export const remarks = optional(record<V2.Remarks>({ sources, taskIsGuess: optional(boolean) }));

export const statement = record<V2.StatementV2>({
  _type: oneOf("https://in-toto.io/Statement/v1"),
  predicateType: oneOf("urn:tamecert:certificate:v2"),
  subject: files,
  predicate: byField(
    "derivation",
    record<V2.ProvedPredicate>({ ...predicateFields, remarks, evidence }),
    record<V2.EvidenceOnlyPredicate>({
      import: predicateFields.import,
      remarks,
      task: statedTask,
      claims: record({ delta: decimal }),
      evidence,
    }),
  ),
});
