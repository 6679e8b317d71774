/** The statement, field for field as in docs/reference/format.md. Any other field, step or version is a rejection. */

import {
  boolean,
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
import { innerStep, topLevelStep } from "./steps.js";
import type { Claims, ConditionKind, Definition, Predicate, Statement, Subject, Task } from "./types.js";
import {
  count,
  decimal,
  fileName,
  highEnd,
  id,
  ints,
  literal,
  lowEnd,
  reference,
  sha256,
  structure,
  text,
} from "./values.js";

export const CONDITION_KINDS: readonly ConditionKind[] = [
  "literal",
  "frozen",
  "range",
  "partial",
  "fixed-point",
  "loss",
];

const anyTask = { kind: text, output: text };
export const task = tagged<Task>("kind", "a known task", {
  binary: record({ ...anyTask, threshold: literal, head: optional(text) }),
  multiclass: record({ ...anyTask, axis: int, head: optional(text) }),
  regression: record({ ...anyTask, label: reference, loss: reference }),
});

export const claimFields: Codecs<Claims> = {
  structure,
  parameters: count,
  bits: count,
  conditions: list(oneOf(...CONDITION_KINDS)),
  epsilon: decimal,
  delta: decimal,
  dimension: record({ kind: oneOf("vc", "graph", "pseudo"), bound: nullable(count), stages: ints }),
  samples: record({ real: nullable(count), stages: ints, stored: count }),
  gap: optional(record({ samples: count, real: nullable(decimal), stages: ints, stored: decimal })),
  holdout: optional(record({ samples: count, loss: decimal, bound: decimal })),
};

const claims = record<Claims>(claimFields);

export const predicateFields: Codecs<Predicate> = {
  import: record({
    format: text,
    version: text,
    weights: boolean,
    options: record({
      dims: dictionary(int),
      frozen: list(text),
      trainable: list(text),
      ranges: list(record({ name: text, low: lowEnd, high: highEnd })),
    }),
  }),
  definitions: list(
    record<Definition>({ name: text, premises: list(id), steps: list(innerStep), results: list(reference) }),
  ),
  derivation: list(topLevelStep),
  outputs: list(record({ name: text, step: reference })),
  task,
  claims,
};

const subject = record<Subject>({ name: fileName, digest: record({ sha256 }), annotations: record({ size: count }) });

export const files = refine(
  list(subject, inputLimits.subjects),
  "one or more files with distinct names",
  (listed) => listed.length > 0 && new Set(listed.map(({ name }) => name)).size === listed.length,
);

export const statement = record<Statement>({
  _type: oneOf("https://in-toto.io/Statement/v1"),
  predicateType: oneOf("urn:tamecert:certificate:v1"),
  subject: files,
  predicate: record(predicateFields),
});
