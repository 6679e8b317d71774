/** A verdict's sections, with their bars and tables. */
import type { Bar, Row, Section } from "../text/rows.js";
import { element, prose } from "./elements.js";

const MARKS = ["bound", "loss", "baseline"] as const;

function drawBar(bar: Bar): Node {
  const marks = MARKS.map((className) => {
    const mark = element("i", { className });
    mark.style.width = `${100 * bar[className]}%`;
    return mark;
  });
  return element("span", { className: "bar", ariaHidden: "true" }, ...marks);
}

function row([label, text, bar]: Row): Node {
  const body = element("span", {}, ...prose(text), ...(bar ? [drawBar(bar)] : []));
  const made = element("p", { className: "row" }, element("b", {}, ...prose(label)), body);
  made.dataset.label = label;
  return made;
}

function key(legend: NonNullable<Section["legend"]>): Node {
  const entries = (["loss", "bound", "baseline"] as const).map((className) =>
    element("span", {}, element("i", { className }), ...prose(legend[className])),
  );
  return element("p", { className: "key hint" }, ...entries);
}

function grid(table: NonNullable<Section["table"]>): Node {
  const rows = table.map((cells, down) =>
    element("tr", {}, ...cells.map((cell, across) => element(down === 0 || across === 0 ? "th" : "td", {}, cell))),
  );
  return element("div", { className: "grid", tabIndex: 0 }, element("table", {}, ...rows));
}

export function section({ title, rows, legend, table, list }: Section): Node {
  const more = [
    ...(legend ? [key(legend)] : []),
    ...(table ? [grid(table)] : []),
    ...(list ? [grid([list.heading!, ...list.lines])] : []),
  ];
  return element("section", {}, element("h2", {}, ...prose(title)), ...rows.map(row), ...more);
}
