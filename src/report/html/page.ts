/** The report as one file, which runs no script and makes no request. */

import { showCount } from "../../../checker/base/index.js";
import {
  asFlag,
  CAPACITY_TITLE,
  hasProof,
  type Lead,
  leastSample,
  openingOf,
  rareClasses,
  type Section,
  showBound,
  showError,
  showLoss,
  type View,
} from "../../../checker/text/index.js";
import { type Summary, unmetGoals } from "../../../checker/verdict/index.js";
import { planAdvice, verifyingAdvice, verifyingCommand } from "../command.js";
import { chartOf } from "../curves.js";
import { intervalTrees } from "../intervals.js";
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
import { diagrams } from "./diagrams.js";
import { type Content, html, type Markup, unbroken } from "./markup.js";
import { plot } from "./plot.js";
import { derivations } from "./results.js";
import { section, sectionBody } from "./sections.js";
import { STYLE } from "./style.js";
import { conditionList, fileList, ledger } from "./tables.js";

/** The verdict names a few conditions of each kind. With more than this, all are listed below them. */
const FEW_CONDITIONS = 4;

/** Counts of more than 9 digits don't fit a phone's tile, so they too are shown to three figures, rounded up. */
function figure(count: string): Content {
  if (count.length <= 9) return showCount(count);
  const [leading, exponent] = showCount(`${count}000000`).split("e");
  return html`${leading} × 10<sup>${Number(exponent) - 6}</sup>`;
}

/** Of the guarantee that a gate would take, or else of the capacity. */
function figuresOf(summary: Summary): [title: string, value: Content][] {
  const sample = gatedSample(summary);
  const tested = summary.test && (["Test examples", figure(summary.test.examples)] satisfies [string, Content]);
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
    const examples: [string, Content] = tested ?? ["Training examples", figure(sample.examples)];
    const byClass = tested && rareClasses(sample)?.errors.slice(0, 3);
    if (byClass)
      return [...byClass.map(({ name, error }): [string, Content] => [`Error on class ${name}`, error]), examples];
    return [
      [`Guaranteed ${what}, at most`, sample.bound < 1 ? showBound(summary, sample.bound) : "no guarantee"],
      ["Best constant answer", showLoss(summary, sample.baseline)],
      [`Measured ${what}`, showLoss(summary, sample.loss)],
      examples,
    ];
  }
  if (!hasProof(summary)) return [];
  return [
    ["Examples needed", figure(leastSample(summary).count)],
    ["Trainable parameters", figure(summary.parameters)],
  ];
}

/** Green only for a measured guarantee of some use, on files and a signature that were checked. */
function toneOf(summary: Summary, { vacuous, alarms, goals }: Lead): string {
  const { test, checked, uncovered, ignored } = summary;
  const sample = gatedSample(summary);
  // A gate takes the test set's guarantee, whatever the training set's is.
  const failsGate = !goals && sample?.vacuous && !rareClasses(sample)?.isUseful && !summary.plan?.metrics;
  if (vacuous || failsGate || alarms.length > 0 || (test && unmetGoals(test).length > 0)) return "vacuous";
  return isMeasured(summary) && checked.signature && checked.files && !uncovered && !ignored ? "good" : "plain";
}

function header(report: Report): Markup {
  const { summary } = report;
  const lead = openingOf(summary, asFlag);
  const { alarms, goals } = lead;
  const paragraphs = (texts: readonly string[]): Markup[] => texts.map((text) => html`<p>${unbroken(text)}</p> `);
  const headline = paragraphs([...alarms, ...(goals ? [goals.title] : lead.paragraphs)]);
  const caveat = [caveatOf(summary), ...doubtsOf(summary)].join(" ").trim();
  const figures = goals || alarms.length > 0 ? [] : figuresOf(summary);
  const tiles = figures.map(([title, value]) => html`<div><dt>${title}</dt> <dd>${value}</dd></div> `);
  return html`<header><p class="kicker">${kindOf(summary)}</p> <h1><bdi>${modelName(report)}</bdi></h1>
<div class="verdict ${toneOf(summary, lead)}">${headline}</div>${goals && html`<div class="goals">${sectionBody(goals)}</div>${paragraphs(lead.paragraphs)}`}
${caveat && html`<p class="caveat">${caveat}</p>`}${tiles.length > 0 && html`<dl class="tiles">${tiles}</dl>`}</header>`;
}

function claimSection(report: Report, each: Section): Markup {
  const { summary } = report;
  if (each.results) {
    const trees = intervalTrees(report);
    return html`${section(each, trees && derivations(trees))}${diagrams(summary.test)}`;
  }
  if (each.title === CAPACITY_TITLE) {
    const proof = proofOf(report)!;
    const chart = plot(chartOf(proof.predicate.claims, proof.analysis), proof.summary);
    return section(
      each,
      html`<details class="more"><summary>The bound against the number of examples</summary>${chart}</details>`,
    );
  }
  if (each.title.startsWith("Conditions"))
    return section(each, summary.conditions.length > FEW_CONDITIONS && conditionList(summary));
  return section(each, each.title === "Model" && fileList(summary));
}

function mathematics({ predicate, analysis, summary }: Proof): Markup {
  const tensors = ledgerOf(predicate, analysis);
  const derivation = derivationOf(predicate, tensors);
  return html`${drivers(derivation)}\n${tree(derivation)}\n${ledger(tensors, summary)}`;
}

function verifying(report: Report): Markup {
  return section(
    { title: "Verify it yourself", rows: [["", [...planAdvice(report), verifyingAdvice(report)].join(" ")]] },
    html`<pre><code>${unbroken(verifyingCommand(report))}</code></pre>`,
  );
}

function sections(report: Report, { details }: View): Content {
  const proof = proofOf(report);
  const all = sectionsOf(report);
  const shown = (areDetails: boolean): Markup[] =>
    all.filter(({ isDetail = false }) => isDetail === areDetails).map((each) => claimSection(report, each));
  if (!proof) return [shown(false), verifying(report)];
  if (!isMeasured(report.summary)) return [shown(false), verifying(report), mathematics(proof)];
  const fold = html`<details class="more"${details && " open"}><summary>All of the proof and capacity</summary>${shown(true)}${mathematics(proof)}</details>`;
  return [shown(false), fold, verifying(report)];
}

export function htmlReport(report: Report, view: View = {}): string {
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${modelName(report)}: ${kindOf(report.summary).toLowerCase()}</title>
<style>${STYLE}</style></head>
<body><main>${header(report)}
${sections(report, view)}
<footer>Written by tamecert explain. This page is not signed, and anyone can edit it: rely on the certificate itself.</footer>
</main></body></html>
`.text;
}
