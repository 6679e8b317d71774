/** The report as one file, which runs no script and makes no request. */

import { showCount } from "../../../checker/base/index.js";
import {
  asFlag,
  CAPACITY_TITLE,
  hasProof,
  leadOf,
  leastSample,
  showBound,
  showError,
  showLoss,
} from "../../../checker/text/index.js";
import { type Summary, unmetGoals } from "../../../checker/verdict/index.js";
import { verifyingAdvice, verifyingCommand } from "../command.js";
import { chartOf } from "../curves.js";
import { ledgerOf } from "../ledger.js";
import {
  caveatOf,
  doubtsOf,
  gatedSample,
  isMeasured,
  kindOf,
  modelName,
  type Proof,
  proofOf,
  type Report,
  sectionsOf,
} from "../report.js";
import { derivationOf } from "../tree/index.js";
import { drivers, tree } from "./derivation.js";
import { type Content, html, type Markup } from "./markup.js";
import { plot } from "./plot.js";
import { section } from "./sections.js";
import { STYLE } from "./style.js";
import { conditionList, fileList, ledger } from "./tables.js";

/** The verdict names a few conditions of each kind. With more than this, all are listed below them. */
const FEW_CONDITIONS = 4;

/** A line may not break within a flag. */
const unbroken = (text: string): Content =>
  text.split(/(--[a-z-]{1,20})/).map((piece, index) => (index % 2 ? html`<span class="flag">${piece}</span>` : piece));

/** Counts of more than 9 digits don't fit a phone's tile, so they too are shown to three figures, rounded up. */
function figure(count: string): Content {
  if (count.length <= 9) return showCount(count);
  const [leading, exponent] = showCount(`${count}000000`).split("e");
  return html`${leading} × 10<sup>${Number(exponent) - 6}</sup>`;
}

/** Of the guarantee that a gate would take, or else of the capacity. */
function figuresOf(summary: Summary): [title: string, value: Content][] {
  const sample = gatedSample(summary);
  const goals = summary.test?.results?.filter(({ status }) => status) ?? [];
  const tested = summary.test && (["Test examples", figure(summary.test.examples)] satisfies [string, Content]);
  if (goals.length > 0)
    return [["Goals met", `${goals.filter(({ status }) => status === "met").length} of ${goals.length}`], tested!];
  if (tested && !sample) return [tested];
  if (sample?.residuals) {
    const { mae, rmse } = sample.residuals;
    return [
      ["Measured MAE", showError(mae)],
      ["Measured RMSE", showError(rmse)],
      tested ?? ["Training examples", figure(sample.examples)],
    ];
  }
  if (sample) {
    const what = summary.loss === "zero-one" ? "error" : "loss";
    return [
      [`Guaranteed ${what}, at most`, showBound(summary, sample.bound)],
      ["Best constant answer", showLoss(summary, sample.baseline)],
      [`Measured ${what}`, showLoss(summary, sample.loss)],
      [summary.test ? "Test examples" : "Training examples", figure(sample.examples)],
    ];
  }
  if (!hasProof(summary)) return [];
  return [
    ["Examples needed", figure(leastSample(summary).count)],
    ["Trainable parameters", figure(summary.parameters)],
  ];
}

/** Green only for a measured guarantee of some use, on files and a signature that were checked. */
function toneOf(summary: Summary, isVacuous: boolean): string {
  const { test, checked, uncovered, ignored } = summary;
  if (isVacuous || (test && unmetGoals(test).length > 0)) return "vacuous";
  return isMeasured(summary) && checked.signature && checked.files && !uncovered && !ignored ? "good" : "plain";
}

function header(report: Report): Markup {
  const { summary } = report;
  const { paragraphs, vacuous } = leadOf(summary, asFlag);
  const tone = toneOf(summary, vacuous || (!summary.plan?.metrics && gatedSample(summary)?.vacuous === true));
  const caveat = [caveatOf(summary), ...doubtsOf(summary)].join(" ").trim();
  const tiles = figuresOf(summary).map(([title, value]) => html`<div><dt>${title}</dt> <dd>${value}</dd></div> `);
  return html`<header><p class="kicker">${kindOf(summary)}</p> <h1><bdi>${modelName(report)}</bdi></h1>
<div class="verdict ${tone}">${paragraphs.map((text) => html`<p>${unbroken(text)}</p> `)}</div>
${caveat && html`<p class="caveat">${caveat}</p>`}<dl class="tiles">${tiles}</dl></header>`;
}

function claimSections(report: Report): Markup[] {
  const { summary } = report;
  const proof = proofOf(report);
  const chart = proof && plot(chartOf(proof.predicate.claims, proof.analysis), proof.summary);
  const additions: [title: string, more: Content][] = [
    [
      CAPACITY_TITLE,
      chart &&
        html`<details class="more"><summary>The bound against the number of examples</summary>${chart}</details>`,
    ],
    ["Conditions", summary.conditions.length > FEW_CONDITIONS && conditionList(summary)],
    ["Model", fileList(summary)],
  ];
  return sectionsOf(summary).map((each) =>
    section(each, additions.find(([title]) => each.title.startsWith(title))?.[1]),
  );
}

function mathematics({ predicate, analysis, summary }: Proof): Markup {
  const tensors = ledgerOf(predicate, analysis);
  const derivation = derivationOf(predicate, tensors);
  return html`${drivers(derivation)}\n${tree(derivation)}\n${ledger(tensors, summary)}`;
}

function verifying(report: Report): Markup {
  return section(
    { title: "Verify it yourself", rows: [["", verifyingAdvice(report)]] },
    html`<pre><code>${unbroken(verifyingCommand(report))}</code></pre>`,
  );
}

export function htmlReport(report: Report): string {
  const proof = proofOf(report);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${modelName(report)}: ${kindOf(report.summary).toLowerCase()}</title>
<style>${STYLE}</style></head>
<body><main>${header(report)}
${claimSections(report)}${verifying(report)}
${proof && mathematics(proof)}
<footer>Written by tamecert explain. This page is not signed, and anyone can edit it: rely on the certificate itself.</footer>
</main></body></html>
`.text;
}
