/** What `tamecert diff` prints. */
import { plural } from "../../checker/base/index.js";
import { clipped, layOutParagraphs, showBound, showLoss } from "../../checker/text/index.js";
import type { Change } from "../audit/changes.js";
import type { Difference } from "../pipeline/diff.js";
import { inline } from "./markdown.js";

const TITLES: Record<Change["topic"], string> = {
  "not comparable": "Not comparable",
  guarantees: "Guarantees",
  results: "Results",
  data: "Data and measured loss",
  conditions: "Conditions",
  parameters: "Parameters",
  architecture: "Architecture",
  files: "Files",
};

const CAVEAT =
  "Both proofs were replayed. Signatures, files and counts were not checked, and a description counts as it is stated.";

function cellsOf(change: Change, difference: Difference): [what: string, old: string, now: string, verdict: string] {
  const show = (side: "old" | "new"): string => {
    const value = change[side];
    if (typeof value !== "number")
      return value === null ? "none" : clipped(value.replace(/([0-9a-f]{12})[0-9a-f]{52}/, "$1…"));
    return change.topic === "guarantees"
      ? `at most ${showBound(difference[side], value)}`
      : showLoss(difference[side], value);
  };
  // Two bounds may round to the same words.
  const isAlike = show("old") === show("new") && typeof change.old === "number";
  const [old, now] = isAlike
    ? [change.old, change.new].map((value) => String(Number((value as number).toPrecision(6))))
    : [show("old"), show("new")];
  return [clipped(change.what), old!, now!, change.worse && change.topic !== "not comparable" ? "WORSE" : ""];
}

function headline({ changes, comparable }: Difference): string {
  if (!comparable)
    return "The certificates are not comparable: they differ in their data, or in the question that they answer.";
  const worse = changes.filter((change) => change.worse).length;
  if (worse > 0) return `The new certificate is worse in ${plural(worse, "way")}.`;
  return changes.length === 0 ? "Nothing changed." : "The new certificate is no worse.";
}

const topicsOf = (difference: Difference): [title: string, rows: ReturnType<typeof cellsOf>[]][] =>
  Object.entries(TITLES).flatMap(([topic, title]) => {
    const rows = difference.changes
      .filter((change) => change.topic === topic)
      .map((change) => cellsOf(change, difference));
    return rows.length === 0 ? [] : [[title, rows]];
  });

export function diffText(difference: Difference): string {
  const sections = topicsOf(difference).map(([title, rows]) =>
    [title, ...rows.map(([what, old, now, verdict]) => `  ${verdict.padEnd(7)}${what}: ${old} → ${now}`)].join("\n"),
  );
  return `${[headline(difference), ...sections, layOutParagraphs([CAVEAT])].join("\n\n")}\n`;
}

export function diffMarkdown(difference: Difference): string {
  const sections = topicsOf(difference).map(([title, rows]) => {
    const lines = rows.map(
      ([what, old, now, verdict]) => `| ${[what, old, now].map(inline).join(" | ")} | ${verdict && "**worse**"} |`,
    );
    return [`### ${title}`, "", "| | old | new | |", "| --- | --- | --- | --- |", ...lines].join("\n");
  });
  return `${[`**${headline(difference)}**`, ...sections, CAVEAT].join("\n\n")}\n`;
}
