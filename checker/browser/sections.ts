/** A verdict's sections, with their bars and tables. */
import type { Bar, Fold, Gauge, ResultBlock, ResultLine, Row, Section } from "../text/rows.js";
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

function drawGauge({ estimate, interval, goal, zero, axis }: Gauge): Node {
  const mark = (className: string, [from, to]: readonly [number, number]): Node => {
    const made = element("i", { className });
    Object.assign(made.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
    return made;
  };
  const marks = [
    ...(goal ? [mark("goal", goal)] : []),
    ...(zero === undefined ? [] : [mark("zero", [zero, zero])]),
    mark("span", interval),
    ...(estimate === undefined ? [] : [mark("dot", [estimate, estimate])]),
  ];
  const ends = axis ? [element("small", {}, ...axis.map((end) => element("span", {}, end)))] : [];
  return element("div", { className: "drawn", ariaHidden: "true" }, ...ends, element("div", {}, ...marks));
}

function resultLine({ status, name, estimate, interval, remark, gauge }: ResultLine, style = ""): Node {
  const badge = status ? [element("b", { className: "status" }, status), " "] : [];
  return element(
    "div",
    { className: `result ${status ?? style}` },
    element("div", {}, ...badge, ...prose(name), " ", element("small", {}, ...prose(remark))),
    element("p", {}, element("b", {}, ...prose(estimate)), " ", ...prose(interval)),
    ...(gauge ? [drawGauge(gauge)] : []),
  );
}

/** What it holds is made when it is first opened, since a verdict is drawn anew at each keystroke. */
function fold(title: string, inner: () => Node[]): Node {
  const made = element("details", {}, element("summary", {}, ...prose(title)));
  made.addEventListener("toggle", () => made.append(...inner()), { once: true });
  return made;
}

const foldedSubgroups = <Line>(rest: Fold<Line> | undefined, show: (line: Line) => Node): Node[] =>
  rest ? [fold(rest.title, () => rest.lines.map(show))] : [];

function resultBlock(block: ResultBlock): Node[] {
  const subgroup = (group: ResultLine): Node => resultLine(group, "subgroup");
  return [
    resultLine(block),
    ...block.groups.map(subgroup),
    ...foldedSubgroups(block.fold, subgroup),
    ...(block.note ? [element("p", { className: "hint" }, ...prose(block.note))] : []),
  ];
}

export function section({ title, rows, fold: rest, legend, table, results }: Section): Node {
  const heading = results?.heading && `Each estimate has its ${results.heading[2]}. The worst subgroup comes first.`;
  return element(
    "section",
    {},
    element("h2", {}, ...prose(title)),
    ...(heading ? [element("p", { className: "hint" }, heading)] : []),
    ...(results ? [element("div", {}, ...results.blocks.flatMap(resultBlock))] : []),
    ...rows.map(row),
    ...foldedSubgroups(rest, row),
    ...(legend ? [key(legend)] : []),
    ...(table ? [grid(table)] : []),
  );
}

export function sections(all: readonly Section[]): Node[] {
  const details = all.filter(({ isDetail }) => isDetail);
  return [
    ...all.filter(({ isDetail }) => !isDetail).map(section),
    ...(details.length > 0 ? [fold("All of the proof and capacity", () => details.map(section))] : []),
  ];
}
