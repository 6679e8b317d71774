import { examine } from "../../checker/node/index.js";
import { changed } from "../../scripts/vectors/evidence.js";
import { signed } from "../../scripts/vectors/sample.js";
import { htmlReport } from "../../src/report/html/page.js";
import { ledgerOf } from "../../src/report/ledger.js";
import { markdownReport } from "../../src/report/markdown.js";
import { textReport } from "../../src/report/text.js";
import { derivationOf } from "../../src/report/tree/index.js";
import { certified } from "../support/certified.js";

export const WRITERS = { text: textReport, markdown: markdownReport, html: htmlReport };

export async function reportOn(certificate, given = {}) {
  const examined = await examine(certificate, { noSignature: true, allow: ["all", "unmet"] });
  if (!examined.ok) throw new Error(examined.errors[0].message);
  return { ...examined, given: { certificate: "c.json", keys: [], ignore: [], ...given } };
}

/** The report on the version 2 vector, with these changes. */
export const reportMeasured = (...changes) => reportOn(signed(changed(...changes)));

/** The report on a model, which is a path or the content of a JSON file. */
export async function reportOf(model, options = {}) {
  const source = typeof model === "string" ? model : Buffer.from(JSON.stringify(model));
  return reportOn((await certified(source, options)).certificate);
}

export const network = (nodes, width = 8) => ({
  tamecert: "architecture/1",
  task: "multiclass",
  inputs: { x: { shape: [width] } },
  nodes,
});

export const linear = (name, units) => ({ name, gate: "linear", units });

export const ledgerIn = ({ certificate, analysis }) => ledgerOf(certificate.statement.predicate, analysis);
export const treeOf = (report) => derivationOf(report.certificate.statement.predicate, ledgerIn(report));

export const everyBranch = (branches) => branches.flatMap((branch) => [branch, ...everyBranch(branch.children)]);

/** A report's words, however they are wrapped or marked up. */
export const wordsOf = (report) =>
  report
    .replace(/<style>.*<\/style>|<[^>]*>/gs, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, " ");
