/** Version 2 certificates written by hand. Each bound is the least of five places that docs/reference/guarantees.md allows. */
import type { ProvedPredicate, StatementV2 } from "../../checker/format/v2/types.js";
import { type Editable, halfPlanes, subjectOf } from "./sample.js";

export type Measured = Editable<StatementV2<ProvedPredicate>>;

/** The model before training. It differs from MODEL in two bytes. */
export const REFERENCE = "0.5 -1.00 2\n";
/** Only their digests matter to the checker. */
export const TEST_ROWS = "the test rows\n";
export const TRAINING_ROWS = "the training rows\n";

/** The half-planes, with a test set in two parts, and all three routes from a training set. */
export function measured(): Measured {
  const { predicate, ...statement } = halfPlanes();
  const sample = { label: "y", baseline: "0.49", duplicates: "0" };
  const evidence: Measured["predicate"]["evidence"] = {
    runtime: { name: "example", version: "1" },
    reading: {},
    test: {
      data: [subjectOf("test.csv", TEST_ROWS)],
      ...sample,
      ...{ examples: "872", errors: "78", tries: "1", bound: "0.10698" },
      parts: [
        { by: "y", value: "0", examples: "428", errors: "47", bound: "0.14335" },
        { by: "y", value: "1", examples: "444", errors: "31", bound: "0.09765" },
      ],
    },
    train: {
      data: [subjectOf("train.csv", TRAINING_ROWS)],
      ...sample,
      ...{ examples: "1000", errors: "150", stages: [1] },
      routes: { real: "0.27028", stored: "0.31015", described: "0.26953" },
      description: {
        reference: [subjectOf("reference.txt", REFERENCE)],
        bits: "56",
        pools: [{ width: 1, tally: false }],
        pieces: [
          { from: "0", length: "16" },
          { pool: 0, count: "2" },
          { from: "18", length: "3" },
        ],
      },
    },
  };
  return { ...statement, predicateType: "urn:tamecert:certificate:v2", predicate: { ...predicate, evidence } };
}

export type Change = (evidence: Required<Measured["predicate"]["evidence"]>, statement: Measured) => unknown;

export function changed(...changes: readonly Change[]): Measured {
  const statement = measured();
  for (const change of changes) change(statement.predicate.evidence as Parameters<Change>[0], statement);
  return statement;
}

export const test =
  (fields: object): Change =>
  (evidence) =>
    Object.assign(evidence.test, fields);
export const train =
  (fields: object): Change =>
  (evidence) =>
    Object.assign(evidence.train, fields);
export const routes =
  (fields: object): Change =>
  (evidence) =>
    Object.assign(evidence.train.routes, fields);
export const description =
  (fields: object): Change =>
  (evidence) =>
    Object.assign(evidence.train.description!, fields);
export const testAlone: Change = (evidence) => Reflect.deleteProperty(evidence, "train");
export const trainAlone: Change = (evidence) => Reflect.deleteProperty(evidence, "test");

/** Takes the program out, and with it the two routes that need one. */
export const evidenceOnly =
  (task: object = { kind: "binary", output: "score", positions: 1 }): Change =>
  (evidence, statement) => {
    if (evidence.train)
      Object.assign(evidence.train, { stages: [], routes: { ...evidence.train.routes, real: null, stored: null } });
    Object.assign(statement, {
      predicate: { import: statement.predicate.import, task, claims: { delta: "0.05" }, evidence },
    });
  };
