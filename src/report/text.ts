/** The report for a terminal. */

import { plural, showCount } from "../../checker/base/index.js";
import { describeLead, layOut, layOutParagraphs } from "../../checker/text/index.js";
import { structureName } from "../program/facts/facts.js";
import { showShape } from "../program/shape.js";
import { closureRules } from "../program/standard.js";
import { ledgerOf } from "./ledger.js";
import { caveatOf, modelName, type Proof, proofOf, type Report, sectionsOf } from "./report.js";
import { driversOf, showShare } from "./tree/drivers.js";
import { type DerivationTree, derivationOf } from "./tree/index.js";
import { detailOf, type Line, outline, timesOf, titleOf } from "./tree/outline.js";
import { SHARES_METHOD } from "./tree/shares.js";

const ROOM = { lines: 120, siblings: 60, repeatsGates: false };

/** Names stand in the last column, so that a long one moves nothing else. */
function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0]!.map((_, at) => Math.max(...rows.map((row) => row[at]!.length)));
  return rows.map((row) => `  ${row.map((cell, at) => cell.padEnd(widths[at]!)).join("  ")}`.trimEnd());
}

function treeRows(lines: readonly Line[], margin?: string): string[][] {
  return lines.flatMap(({ branch, children }, index) => {
    const [twig, below] = index === lines.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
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
  const rows = columns([["rule", "structure", "step, and its shape"], ...treeRows(outline(roots, ROOM))]);
  return [layOut([{ title: "Derivation", rows: [["", note]] }]), "", ...rows].join("\n");
}

function rules(derivation: DerivationTree): string {
  const used = [...closureRules].filter(([name]) => derivation.rules.has(name));
  const rows = used.map(([name, { statement }]) => [name, showCount(derivation.rules.get(name)!), statement]);
  return ["Rules, and how often each is applied", ...columns(rows)].join("\n");
}

function drivers({ roots, hasRealShares }: DerivationTree): string {
  const rows = driversOf(roots).map(({ depth, title, detail, stored, real }) => [
    showShare(stored).padStart(9),
    (hasRealShares ? showShare(real) : "-").padStart(13),
    `${"  ".repeat(depth)}${title}  ${detail}`,
  ]);
  const table = columns([["as stored", "any precision", "layer"], ...rows]);
  return [layOut([{ title: "Which layers drive the bound", rows: [["", SHARES_METHOD]] }]), "", ...table].join("\n");
}

function mathematics({ predicate, analysis }: Proof): string[] {
  const derivation = derivationOf(predicate, ledgerOf(predicate, analysis));
  return [tree(derivation), rules(derivation), drivers(derivation)];
}

export function textReport(report: Report): string {
  const { summary } = report;
  const opening = [describeLead(summary), layOutParagraphs([caveatOf(summary)])].filter(Boolean).join("\n\n");
  const proof = proofOf(report);
  return `${[`Certificate for ${modelName(report)}`, opening, layOut(sectionsOf(summary)), ...(proof ? mathematics(proof) : [])].join("\n\n")}\n`;
}
