/** Version 2's test vectors. Each differs from accept/measured.json in the one way that its name gives. */
import type { SignedStatement } from "../../checker/index.js";
import type { Vector } from "./cases.js";
import {
  type Change,
  changed,
  description,
  evidenceOnly,
  routes,
  test,
  testAlone,
  train,
  trainAlone,
} from "./evidence.js";
import { signed } from "./sample.js";

const forged = (...changes: readonly Change[]): string =>
  `${JSON.stringify(signed(JSON.parse(JSON.stringify(changed(...changes))) as SignedStatement))}\n`;

const regression = evidenceOnly({ kind: "regression", output: "score", loss: "squared", scale: "40" });
const mean = (bound: string): Change => test({ errors: undefined, loss: "0.09", bound, parts: [] });
const copy = (from: number, length: number): object => ({ from: String(from), length: String(length) });

const accepted: Record<string, string> = {
  measured: forged(),
  "test-alone": forged(testAlone),
  "training-alone": forged(trainAlone),
  "ten-tries": forged(test({ tries: "10", bound: "0.11722", parts: [] })),
  "no-reference": forged(
    description({ reference: [], bits: "200", pieces: [{ pool: 0, count: "21" }] }),
    routes({ described: "0.4" }),
  ),
  "evidence-only": forged(evidenceOnly()),
  "mean-loss": forged(testAlone, regression, mean("0.1156")),
};

const rejected: Record<string, Record<string, string>> = {
  proof: {
    "evidence-in-version-1": forged((_, statement) =>
      Object.assign(statement, { predicateType: "urn:tamecert:certificate:v1" }),
    ),
    "no-evidence": forged((_, { predicate }) => Reflect.deleteProperty(predicate, "evidence")),
    "neither-set": forged(testAlone, trainAlone),
    "unknown-field-in-evidence": forged(test({ weight: "2" })),
    "unknown-field-in-reading": forged(({ reading }) => Object.assign(reading, { shift: "1" })),
    "test-bound-too-small": forged(test({ bound: "0.10697" })),
    "tries-not-paid-for": forged(test({ tries: "10" })),
    "more-errors-than-examples": forged(test({ errors: "873", bound: "1", parts: [] })),
    "part-bound-too-small": forged(({ test: { parts } }) => Object.assign(parts[0]!, { bound: "0.14334" })),
    "bad-part-left-out": forged(({ test: { parts } }) => parts.shift()),
    "errors-of-a-regression": forged(testAlone, regression),
    "mean-loss-bound-too-small": forged(testAlone, regression, mean("0.11559")),
    "real-too-small": forged(routes({ real: "0.27027" })),
    "stored-too-small": forged(routes({ stored: "0.31014" })),
    "described-too-small": forged(routes({ described: "0.26952" })),
    "reading-not-paid-for": forged(({ reading }) => Object.assign(reading, { threshold: "0.25" })),
    "stored-without-a-program": forged(evidenceOnly(), routes({ stored: "1" })),
    "described-without-a-description": forged(train({ description: undefined })),
    "one-bit-fewer": forged(description({ bits: "55" })),
    "false-copy": forged(description({ pools: [], pieces: [copy(0, 21)] })),
    "copy-of-itself": forged(description({ pools: [], pieces: [copy(21, 21)] })),
    "description-stops-short": forged(description({ pools: [], pieces: [copy(0, 16)] })),
    "empty-pool": forged(({ train: { description: stated } }) => stated!.pools.push({ width: 4, tally: true })),
  },
  limit: { "too-many-examples": forged(test({ examples: "1000000000000001" })) },
};

const ALLOW = ["reference", "evidence-only"];

export const vectors: Vector[] = [
  ...Object.entries(accepted).map(([name, content]) => ({ name, content, allow: ALLOW })),
  { name: "reference-not-allowed", content: forged(), code: "condition" },
  { name: "evidence-only-not-allowed", content: forged(testAlone, evidenceOnly()), code: "condition" },
  ...Object.entries(rejected).flatMap(([code, cases]) =>
    Object.entries(cases).map(([name, content]) => ({ name, content, code, allow: ALLOW })),
  ),
];
