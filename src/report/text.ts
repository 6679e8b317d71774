/** The report for a terminal. */

import { plural, showCount } from "../../checker/base/index.js";
import { describeLead, layOut, layOutColumns, layOutParagraphs, type View } from "../../checker/text/index.js";
import { structureName } from "../program/facts/facts.js";
import { showShape } from "../program/shape.js";
import { closureRules } from "../program/standard.js";
import { planAdvice, verifyingAdvice, verifyingCommand } from "./command.js";
import { INTERVALS_METHOD, intervalTrees, type Step } from "./intervals.js";
import { ledgerOf } from "./ledger.js";
import { caveatOf, isMeasured, modelName, type Proof, proofOf, type Report, sectionsOf } from "./report.js";
import { driversOf, showShare } from "./tree/drivers.js";
import { type DerivationTree, derivationOf } from "./tree/index.js";
import { detailOf, type Line, outline, timesOf, titleOf } from "./tree/outline.js";
import { SHARES_METHOD } from "./tree/shares.js";

const ROOM = { lines: 120, siblings: 60, repeatsGates: false };

const twigs = (isLast: boolean): [twig: string, below: string] => (isLast ? ["└─ ", "   "] : ["├─ ", "│  "]);

/** Names stand in the last column, so that a long one moves nothing else. */
function treeRows(lines: readonly Line[], margin?: string): string[][] {
  return lines.flatMap(({ branch, children }, index) => {
    const [twig, below] = twigs(index === lines.length - 1);
    const isShut = children.length === 0 && branch.children.length > 0 && branch.kind !== "gate";
    const words = [titleOf(branch), timesOf(branch), detailOf(branch), isShut && `(${plural(branch.steps, "step")})`];
    const name = (margin === undefined ? "" : margin + twig) + words.filter(Boolean).join("  ");
    const row = [branch.rule, structureName(branch.structure), `${name}  ${showShape(branch.shape)}`];
    return [row, ...treeRows(children, margin === undefined ? "" : margin + below)];
  });
}

function tree({ roots }: DerivationTree): string {
  const note =
    "Equal layers are shown once, with their count and the names of the first. Names that start with std: are " +
    "standard gates, and the rest are the signer's labels. --format html unfolds further.";
  const rows = layOutColumns([["rule", "structure", "step, and its shape"], ...treeRows(outline(roots, ROOM))]);
  return [layOut([{ title: "Derivation", rows: [["", note]] }]), "", ...rows].join("\n");
}

function rules(derivation: DerivationTree): string {
  const used = [...closureRules].filter(([name]) => derivation.rules.has(name));
  const rows = used.map(([name, { statement }]) => [name, showCount(derivation.rules.get(name)!), statement]);
  return ["Rules, and how often each is applied", ...layOutColumns(rows)].join("\n");
}

function drivers({ roots, hasRealShares }: DerivationTree): string {
  const rows = driversOf(roots).map(({ depth, title, detail, stored, real }) => [
    showShare(stored).padStart(9),
    (hasRealShares ? showShare(real) : "-").padStart(13),
    `${"  ".repeat(depth)}${title}  ${detail}`,
  ]);
  const table = layOutColumns([["as stored", "any precision", "layer"], ...rows]);
  return [layOut([{ title: "Which layers drive the bound", rows: [["", SHARES_METHOD]] }]), "", ...table].join("\n");
}

function mathematics({ predicate, analysis }: Proof): string[] {
  const derivation = derivationOf(predicate, ledgerOf(predicate, analysis));
  return [tree(derivation), rules(derivation), drivers(derivation)];
}

const stepLines = (steps: readonly Step[], margin: string): string[] =>
  steps.flatMap(({ rule, text, premises }, index) => {
    const [twig, below] = twigs(index === steps.length - 1);
    return [`${margin}${twig}${rule && `${rule} `}${text}`, ...stepLines(premises, margin + below)];
  });

function intervals(report: Report): string[] {
  const trees = intervalTrees(report);
  if (!trees) return [];
  const rows = [
    ["", INTERVALS_METHOD] as const,
    ...trees.rules.map(({ name, statement }) => [name, statement] as const),
  ];
  const lines = trees.roots.flatMap(({ text, premises }) => [`  ${text}`, ...stepLines(premises, "  ")]);
  return [[layOut([{ title: "How each interval was derived", rows }]), "", ...lines].join("\n")];
}

/** The command has a line to itself, so that it can be pasted. */
function verifying(report: Report): string {
  const advice = [...planAdvice(report), verifyingAdvice(report)].join(" ");
  return `${layOut([{ title: "Verify it yourself", rows: [["", advice]] }])}\n  ${verifyingCommand(report)}`;
}

export function textReport(report: Report, view: View = {}): string {
  const { summary } = report;
  const proof = view.details || !isMeasured(summary) ? proofOf(report) : undefined;
  const blocks = [
    `Certificate for ${modelName(report)}`,
    describeLead(summary),
    layOutParagraphs([caveatOf(summary)]),
    layOut(sectionsOf(report), view),
    verifying(report),
    ...(view.details ? intervals(report) : []),
    ...(proof ? mathematics(proof) : []),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
