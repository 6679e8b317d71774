/** What every report and export shares. */
import { plural } from "../../checker/base/index.js";
import { asFlag, checkedSection, clipped, type Section, summarySections } from "../../checker/text/index.js";
import type { AnySummary, Passed } from "../../checker/verdict/index.js";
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
}

/** A certificate that passed. */
export type Report = Passed & { given: Given };

/** What a certificate's name says of its model's: `certify` writes MODEL.tamecert.json. */
export const stemOf = (certificate: string): string | undefined => /^(.+)\.tamecert\.json$/s.exec(certificate)?.[1];

/** A folder's main file is always config.json, so the certificate's own name usually says more. */
export function modelName({ given, summary }: Report): string {
  const main = summary.subjects[0]!.name;
  return clipped(main.endsWith("config.json") ? (stemOf(given.certificate) ?? main) : main);
}

export const kindOf = ({ runtime }: AnySummary): string => (runtime ? "Error guarantee" : "Capacity certificate");

export const sectionsOf = (summary: AnySummary, checkedTitle = "What was checked"): Section[] =>
  summarySections(summary, [{ ...checkedSection(summary, asFlag), title: checkedTitle }]);

function skippedChecks({ checked }: AnySummary): string[] {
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
export function caveatOf(summary: AnySummary): string {
  const { runtime, uncovered, ignored } = summary;
  return [
    ...skippedChecks(summary),
    ...(uncovered || ignored
      ? ["The model's folder holds files that a loader might use, and that are not certified."]
      : []),
    ...(runtime ? ["The measurements are the signer's word until an audit counts again."] : []),
  ].join(" ");
}

/** What was found in the data that tells against the assumptions. */
export function doubtsOf({ test, train }: AnySummary): string[] {
  const found: [count: string | undefined, what: string][] = [
    [test?.duplicates, "repeated in the test set"],
    [train?.duplicates, "repeated in the training set"],
    [test?.overlap, "in both sets"],
  ];
  const doubts = found.flatMap(([count = "0", what]) => (count === "0" ? [] : [`${plural(count, "row")} ${what}`]));
  return doubts.length === 0 ? [] : [`Independence is in doubt, with ${listed(doubts)}.`];
}

/** The kinds of condition that verifying refuses unless told otherwise. */
export const kindsToAllow = ({ conditions }: Pick<AnySummary, "conditions">): string[] =>
  [...new Set(conditions.map(({ kind }) => kind))].filter((kind) => kind !== "literal").sort();
