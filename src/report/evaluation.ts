/** What `tamecert evaluate` prints. */
import { printable } from "../../checker/base/index.js";
import {
  evidenceAssumptions,
  layOut,
  layOutParagraphs,
  type Row,
  testLead,
  testSections,
} from "../../checker/text/index.js";
import { grouped } from "../base/wording.js";
import type { Evaluated } from "../measure/evaluated.js";

/** A wider matrix doesn't fit a terminal, so its largest mistakes are listed instead. */
const MOST_DRAWN = 12;
const LONGEST_NAME = 14;

const shortened = (name: string): string =>
  printable(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);

function confusionText({ classes, counts }: NonNullable<Evaluated["confusion"]>): string {
  if (classes.length > MOST_DRAWN) {
    const cells = counts.flatMap((row, truth) =>
      row.flatMap((count, answer) => (truth === answer || count === "0" ? [] : [{ truth, answer, count }])),
    );
    const largest = cells.sort((a, b) => Number(b.count) - Number(a.count)).slice(0, MOST_DRAWN);
    const rows = largest.map(
      ({ truth, answer, count }): Row => [
        grouped(count),
        `"${printable(classes[truth]!)}" taken for "${printable(classes[answer]!)}"`,
      ],
    );
    return layOut([{ title: "The commonest mistakes", rows }]);
  }
  const table = [
    ["", ...classes.map(shortened)],
    ...counts.map((row, truth) => [shortened(classes[truth]!), ...row.map(grouped)]),
  ];
  const widths = table[0]!.map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  const lines = table.map(
    (row) =>
      `  ${row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!))).join("  ")}`,
  );
  return ["Confusion: a row for each label, and a column for each answer", ...lines].join("\n");
}

export function describeEvaluation(evaluated: Evaluated): string {
  const { lossName, scale, delta, confusion, runtime } = evaluated;
  const judged = { loss: lossName, scale, delta };
  const assumed = { title: "Assumed", rows: [["", evidenceAssumptions({ test: evaluated }).join(" ")] as const] };
  return [
    layOutParagraphs([testLead(judged, evaluated)]),
    layOut(testSections(judged, evaluated)),
    ...(confusion ? [confusionText(confusion)] : []),
    layOut([assumed]),
    `Run in ${`${runtime.name} ${runtime.version}`.trim()}. Nothing was signed: \`tamecert certify --test\` does that.`,
  ].join("\n\n");
}
