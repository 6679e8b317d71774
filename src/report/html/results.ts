/** Goals and results, each with its confidence interval drawn, and the tree that derives it. */
import { plural, showCount } from "../../../checker/base/index.js";
import type { Gauge, ResultBlock, ResultLine, Section } from "../../../checker/text/index.js";
import { INTERVALS_METHOD, type IntervalTrees, type Step } from "../intervals.js";
import { type Content, html, type Markup } from "./markup.js";

/** Of one result's or one column's folded subgroups. More would make the page slow, and nobody reads them there. */
const MOST_FOLDED = 1000;

const at = (place: number): string => `${Number((100 * place).toFixed(1))}%`;

const band = (style: string, [from, to]: readonly [number, number]): Markup =>
  html`<line class="${style}" x1="${at(from)}" x2="${at(to)}" y1="8" y2="8"/>`;

const tick = (style: string, place: number): Markup =>
  html`<line class="${style}" x1="${at(place)}" x2="${at(place)}" y2="16"/>`;

function drawn({ estimate, interval, goal, zero, axis }: Gauge): Markup {
  const limits = goal?.filter((place) => place > 0 && place < 1).map((place) => tick("limit", place));
  const marks = [
    goal && band("goal", goal),
    zero !== undefined && tick("zero", zero),
    limits,
    band("span", interval),
    estimate !== undefined && html`<circle cx="${at(estimate)}" cy="8" r="4"/>`,
  ];
  return html`<div class="drawn" aria-hidden="true">${axis && html`<small><span>${axis[0]}</span><span>${axis[1]}</span></small>`}<svg>${marks}</svg></div>`;
}

function line({ status, name, estimate, interval, remark, gauge }: ResultLine, style = ""): Markup {
  const badge = status && html`<b class="status">${status}</b> `;
  return html`<div class="result ${status ?? style}"><div>${badge}${name} <small>${remark}</small></div> <p><b>${estimate}</b> ${interval}</p>${gauge && drawn(gauge)}</div>\n`;
}

/** A page that is printed shows them all. */
export function foldedSubgroups<Line>(
  { title, lines }: { title: string; lines: readonly Line[] },
  show: (line: Line) => Content,
): Markup {
  const unlisted = lines.length - MOST_FOLDED;
  const rest = unlisted > 0 && html`<p class="aside">And ${showCount(unlisted)} more, which the certificate lists.</p>`;
  return html`<details class="more printed"><summary>${title}</summary>${lines.slice(0, MOST_FOLDED).map(show)}${rest}</details>`;
}

function block(result: ResultBlock): Markup {
  const { groups, fold, note } = result;
  const subgroup = (group: ResultLine): Markup => line(group, "subgroup");
  return html`${line(result, groups.length > 0 ? "over" : "")}${groups.map(subgroup)}${fold && foldedSubgroups(fold, subgroup)}${note && html`<p class="aside">${note}</p>`}`;
}

export function results({ heading, blocks }: NonNullable<Section["results"]>): Markup {
  const key =
    heading &&
    html`<p class="aside">A dot is the estimate, a bar its ${heading[2]}, and a green band the goal. Subgroups share a scale, and the worst comes first.</p>`;
  return html`${key}<div class="results">${blocks.map(block)}</div>`;
}

function node({ rule, text, premises }: Step): Markup {
  const heading = html`<span class="what">${rule && html`<b class="name">${rule}</b> `}${text}</span>`;
  if (premises.length === 0) return html`<div class="line">${heading}</div>`;
  return html`<details${rule && " open"}><summary class="line">${heading}</summary><div class="inner">${premises.map(node)}</div></details>\n`;
}

export function derivations({ roots, rules }: IntervalTrees): Markup {
  const rows = rules.map(
    ({ name, statement }) => html`<div class="row"><b>${name}</b> <span>${statement}</span></div>`,
  );
  return html`<details class="more"><summary>How each interval was derived</summary><p class="aside">${INTERVALS_METHOD}</p>
<div class="tree">${roots.map(node)}</div><details class="more"><summary>The ${plural(rows.length, "rule")} that these use</summary>${rows}</details></details>`;
}
