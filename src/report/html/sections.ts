/** The verdict's sections, with the guarantees drawn as bars and the confusion matrix shaded. */
import type { Bar, Row, Section } from "../../../checker/text/index.js";
import { breakable, type Content, html, type Markup, percent, unbroken } from "./markup.js";
import { foldedSubgroups, results } from "./results.js";

const drawBar = ({ loss, bound, baseline }: Bar): Markup =>
  html`<span class="gauge" aria-hidden="true"><i class="bound" style="width:${percent(bound)}"></i><i class="loss" style="width:${percent(loss)}"></i><i class="baseline" style="width:${percent(baseline)}"></i></span>`;

/** The lines after a row's first are a list. */
function row([label, text, bar]: Row): Markup {
  if (label === "") return html`<p>${unbroken(text)}</p>`;
  const [first, ...rest] = text.split("\n");
  const items = rest.map((line) => html`<li>${breakable(line.replace(/^- /, ""))}</li>`);
  return html`<div class="row" data-label="${label}"><b>${label}</b> <div>${unbroken(first!)}${rest.length > 0 && html`<ul>${items}</ul>`}${bar && drawBar(bar)}</div></div>\n`;
}

const key = (legend: NonNullable<Section["legend"]>): Markup =>
  html`<p class="marks aside">${Object.entries(legend).map(([mark, says]) => html`<span><i class="${mark}"></i>${says}</span> `)}</p>`;

/** Each cell is shaded by its share of its row. */
function matrix([heading, ...rows]: NonNullable<Section["table"]>): Markup {
  const line = ([name, ...cells]: readonly string[], truth: number): Markup => {
    const counts = cells.map((cell) => Number(cell.replaceAll(",", "")));
    const total = counts.reduce((sum, count) => sum + count, 0) || 1;
    const shaded = cells.map(
      (cell, answer) =>
        html`<td class="${answer === truth ? "right" : "wrong"}" style="--share:${percent(0.5 * Math.sqrt(counts[answer]! / total))}">${cell}</td>`,
    );
    return html`<tr><th scope="row"><bdi>${name}</bdi></th>${shaded}</tr>\n`;
  };
  const answers = heading!.map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`);
  return html`<div class="matrix" tabindex="0"><table><thead><tr>${answers}</tr></thead><tbody>${rows.map(line)}</tbody></table></div>`;
}

export const sectionBody = ({ rows, fold, legend, table, results: listed }: Section): Markup =>
  html`${listed && results(listed)}${rows.map(row)}${fold && foldedSubgroups(fold, row)}${legend && key(legend)}${table && matrix(table)}`;

export const section = (each: Section, more?: Content): Markup =>
  html`<section><h2>${each.title}</h2>${sectionBody(each)}${more}</section>\n`;
