/** Guarantees on other data, or about another question, can't be shown to be no worse. */
import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { Evidence } from "../../checker/format/index.js";
import { labelKey } from "../../checker/kernel/index.js";
import type { Summary } from "../../checker/verdict/index.js";

/** A checked certificate, as it is compared. */
export interface Compared {
  summary: Summary;
  evidence: Evidence | undefined;
  /** The model's, as its importer names it. */
  format: string;
  /** A digest of what the program computes; absent if there is none. */
  program: string | undefined;
}

export type Question = Record<string, string | undefined>;

/** One score with a threshold and two scores with an argmax answer the same question. */
function taskOf({ task, loss, scale, test, train }: Summary): string {
  const isTwoClass = task === "binary" || (test ?? train)?.confusion?.classes.length === 2;
  return [isTwoClass ? "two classes" : task, loss, ...(scale ? [`at a scale of ${scale}`] : [])].join(", ");
}

/** One model may name the classes that another needs to be told, so they are compared as they came out. */
function readingOf({ plan, test, train }: Evidence): string {
  const { threshold, features, drop, dims, encoding, missing, unit, weight, bands } = plan;
  const classes = test?.classes ?? (test ?? train)!.confusion?.classes ?? plan.classes;
  return canonicalize({
    threshold,
    features,
    drop,
    dims,
    encoding,
    missing,
    unit,
    weight,
    bands,
    classes: classes?.map(labelKey).sort(),
  })!;
}

const digestsOf = (files: Summary["subjects"] | undefined): string | undefined => {
  const digests = files?.map(({ sha256 }) => sha256).sort();
  return (
    digests &&
    (digests.length === 1
      ? `SHA-256 ${digests[0]}`
      : `${digests.length} files, SHA-256 ${createHash("sha256").update(digests.join()).digest("hex")}`)
  );
};

/** What must be the same in both, by name. What only one of them has is not compared. */
export function questionsOf(both: readonly Compared[]): Question[] {
  const [old, now] = both as [Compared, Compared];
  // Formats have their own names for the one output that they judge by default.
  const isAlike = old.format === now.format && old.summary.task === now.summary.task;
  const namesOutput = isAlike || both.some(({ evidence }) => evidence?.plan.output !== undefined);
  // Where a test set is the measure, a model may be trained on anything.
  const areTested = both.every(({ summary }) => summary.test);
  return both.map(({ summary, evidence }) => ({
    task: taskOf(summary),
    label: (summary.test ?? summary.train)?.label?.toLowerCase(),
    output: evidence && namesOutput ? summary.output : undefined,
    reading: evidence && readingOf(evidence),
    "test data": digestsOf(summary.test?.data),
    "training data": areTested ? undefined : digestsOf(summary.train?.data),
  }));
}
