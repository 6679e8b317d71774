/** The report as one file, which runs no script and makes no request. */

import { showCount } from "../../../checker/base/index.js";
import { asFlag, checkedSection, type Row, type Section, summarySections } from "../../../checker/text/index.js";
import type { Summary } from "../../../checker/verdict/index.js";
import { verifyingAdvice, verifyingCommand } from "../command.js";
import { chartOf } from "../curves.js";
import { ledgerOf } from "../ledger.js";
import { caveatOf, gistOf, HEADLINE, modelName, type Report } from "../report.js";
import { derivationOf } from "../tree/index.js";
import { drivers, tree } from "./derivation.js";
import { breakable, type Content, html, type Markup } from "./markup.js";
import { plot } from "./plot.js";
import { STYLE } from "./style.js";
import { conditionList, fileList, ledger } from "./tables.js";

/** The verdict names a few conditions of each kind. With more than this, all are listed below them. */
const FEW_CONDITIONS = 4;

/** The lines after a row's first are a list. */
function row([label, text]: Row): Markup {
  if (label === "") return html`<p>${text}</p>`;
  const [first, ...rest] = text.split("\n");
  const items = rest.map((line) => html`<li>${breakable(line.replace(/^- /, ""))}</li>`);
  return html`<div class="row" data-label="${label}"><b>${label}</b><div>${first}${rest.length > 0 && html`<ul>${items}</ul>`}</div></div>`;
}

const section = ({ title, rows }: Section, more?: Content): Markup =>
  html`<section><h2>${title}</h2>${rows.map(row)}${more}</section>\n`;

/** Counts of more than 12 digits don't fit a phone's tile, so they too are shown to three figures, rounded up. */
function figure(count: string | null): Content {
  if (count === null) return "no number";
  if (count.length <= 12) return showCount(count);
  const [leading, exponent] = showCount(`${count}0000`).split("e");
  return html`${leading} × 10<sup>${Number(exponent) - 4}</sup>`;
}

function tiles({ structure, parameters, samples }: Summary): Markup {
  const tile = (title: string, value: Content): Markup => html`<div><dt>${title}</dt><dd>${value}</dd></div>`;
  return html`<dl class="tiles">${[
    tile("Definable in", structure),
    tile("Trainable parameters", figure(parameters)),
    tile("Examples, as stored", figure(samples.stored)),
    tile("Examples, any precision", figure(samples.real)),
  ]}</dl>`;
}

function header(report: Report): Markup {
  const caveat = caveatOf(report.summary);
  return html`<header><p class="kicker">Capacity certificate</p><h1><bdi>${modelName(report)}</bdi></h1>
<div class="verdict"><p><strong>${HEADLINE}</strong></p>${gistOf(report.summary).map((sentence) => html`<p>${sentence}</p>`)}</div>
${caveat && html`<p class="caveat">${caveat}</p>`}${tiles(report.summary)}</header>`;
}

function claimSections(report: Report): Markup[] {
  const { summary, analysis } = report;
  const additions: [title: RegExp, more: Content][] = [
    [/^Examples/, plot(chartOf(report.certificate.statement.predicate.claims, analysis), summary)],
    [/^Conditions/, summary.conditions.length > FEW_CONDITIONS && conditionList(summary)],
    [/^Model/, fileList(summary)],
  ];
  return summarySections(summary).map((each) =>
    section(each, additions.find(([title]) => title.test(each.title))?.[1]),
  );
}

function verifying(report: Report): Markup {
  // A line may not break within a flag.
  const words = verifyingCommand(report)
    .split(/(--[a-z-]+)/)
    .map((piece, index) => (index % 2 ? html`<span>${piece}</span>` : piece));
  return section(
    { title: "Verify it yourself", rows: [["", verifyingAdvice(report)]] },
    html`<pre><code>${words}</code></pre>`,
  );
}

export function htmlReport(report: Report): string {
  const { summary, analysis } = report;
  const { predicate } = report.certificate.statement;
  const tensors = ledgerOf(predicate, analysis);
  const derivation = derivationOf(predicate, tensors);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${modelName(report)}: capacity certificate</title>
<style>${STYLE}</style></head>
<body><main>${header(report)}
${claimSections(report)}${section(checkedSection(summary, asFlag))}${verifying(report)}
${drivers(derivation)}
${tree(derivation)}
${ledger(tensors, summary)}
<footer>Written by tamecert explain. This page is not signed, and anyone can edit it: rely on the certificate itself.</footer>
</main></body></html>
`.text;
}
