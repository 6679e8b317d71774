/** What every report and export shares. */
import { plural } from "../../checker/base/index.js";
import { isProved, type Predicate } from "../../checker/format/index.js";
import type { Analysis } from "../../checker/kernel/index.js";
import {
  asFlag,
  checkedSections,
  clipped,
  gatedTraining,
  hasLoss,
  hasProof,
  type Section,
  summarySections,
} from "../../checker/text/index.js";
import {
  type Passed,
  type ProvedSummary,
  type SampleSummary,
  type Summary,
  unmetGoals,
} from "../../checker/verdict/index.js";
import { listed } from "../base/wording.js";

/** Where the files are, as seen from the certificate's folder. */
export interface Given {
  certificate: string;
  keys: readonly string[];
  ignore: readonly string[];
  model?: string;
  /** Whether the model's folder holds its base, in base/. */
  holdsBase?: boolean;
  base?: string;
  reference?: string;
  test?: string;
  train?: string;
  plan?: string;
  champion?: string;
  /** What the model's folder and its configuration call it, where its main file is a config.json. */
  modelName?: string;
}

export interface Proof {
  predicate: Predicate;
  analysis: Analysis;
  summary: ProvedSummary;
}

/** A certificate that passed. */
export type Report = Passed & { given: Given };

/** What a certificate's name says of its model's: `certify` writes MODEL.tamecert.json. */
export const stemOf = (certificate: string): string | undefined => /^(.+)\.tamecert\.json$/s.exec(certificate)?.[1];

/** A folder's main file is always config.json, so its source, the certificate's own name or the folder's says more. */
export function modelName({ given, summary }: Report): string {
  const main = summary.subjects[0]!.name;
  if (!main.endsWith("config.json")) return clipped(main);
  const stem = stemOf(given.certificate);
  const source = summary.sources?.model?.replace(/^hf:\/\/|@.*/g, "");
  return clipped(source ?? (stem?.endsWith("config.json") ? undefined : stem) ?? given.modelName ?? main);
}

export const isMeasured = ({ test, train }: Summary): boolean => test !== undefined || train !== undefined;

export function kindOf(summary: Summary): string {
  if (!isMeasured(summary)) return "Capacity certificate";
  return summary.plan?.metrics || summary.test?.bound === null ? "Certified results" : "Error guarantee";
}

/** The set whose guarantee on the loss a gate would take. */
export function gatedSample({ test, train }: Summary): SampleSummary | undefined {
  if (test) return hasLoss(test) ? test : undefined;
  return train && gatedTraining(train);
}

/** What the mathematics is drawn from, where there is a program. */
export function proofOf({ statement, analysis, summary }: Passed): Proof | undefined {
  return isProved(statement) && hasProof(summary)
    ? { predicate: statement.predicate, analysis: analysis!, summary }
    : undefined;
}

export function sectionsOf({ summary, demanded }: Passed, checkedTitle = "What was checked"): Section[] {
  // A report's one demand is the plan, which has its own row among the checks.
  const [checked] = checkedSections(summary, demanded, asFlag);
  return summarySections(summary, [{ ...checked!, title: checkedTitle }]);
}

function skippedChecks({ checked }: Summary): string[] {
  const skipped = [
    ...(checked.signature ? [] : [{ what: "signature", so: "anyone could have written this certificate" }]),
    ...(checked.files ? [] : [{ what: "model's files", so: "it may be about another model" }]),
  ];
  if (skipped.length === 0) return [];
  const subject = listed(skipped.map(({ what }) => `the ${what}`));
  const consequences = skipped.map(({ so }) => so).join(", and ");
  return [`The proof was replayed, but ${subject} ${checked.files ? "was" : "were"} not checked: ${consequences}.`];
}

/** What was left unchecked, so that a reader can't take a replayed proof for more than it is. */
export function caveatOf(summary: Summary): string {
  const { uncovered, ignored } = summary;
  return [
    ...skippedChecks(summary),
    ...(uncovered || ignored
      ? ["The model's folder holds files that a loader might use, and that are not certified."]
      : []),
    ...(isMeasured(summary) ? ["The measurements are the signer's word until an audit counts again."] : []),
  ].join(" ");
}

/** What was found in the data that tells against the assumptions. */
export function doubtsOf({ test, train, plan }: Summary): string[] {
  // Where there are results, repeats were discounted and an overlap beyond chance was refused.
  if (plan) return [];
  const found: [count: string | undefined, what: string][] = [
    [test?.duplicates, "repeated in the test set"],
    [train?.duplicates, "repeated in the training set"],
    [test?.overlap, "in both sets"],
  ];
  const doubts = found.flatMap(([count = "0", what]) => (count === "0" ? [] : [`${plural(count, "row")} ${what}`]));
  return doubts.length === 0 ? [] : [`Independence is in doubt, with ${listed(doubts)}.`];
}

/** What verifying refuses unless told otherwise: kinds of condition, and goals that aren't met. */
export function kindsToAllow({ conditions, test }: Pick<Summary, "conditions" | "test">): string[] {
  const kinds: string[] = [...new Set(conditions.map(({ kind }) => kind))].filter((kind) => kind !== "literal").sort();
  return test && unmetGoals(test).length > 0 ? [...kinds, "unmet"] : kinds;
}
