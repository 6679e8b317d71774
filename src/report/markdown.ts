/** A section for a model card. */
import {
  asFlag,
  assumptionsOf,
  conditionsByKind,
  dataName,
  drawBar,
  legendText,
  measured,
  openingOf,
  type ResultLine,
  type Row,
  type Section,
} from "../../checker/text/index.js";
import { planAdvice, verifyingAdvice, verifyingCommand } from "./command.js";
import { caveatOf, doubtsOf, gatedSample, kindOf, modelName, type Report, sectionsOf } from "./report.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "&#96;" };

const escaped = (text: string): string =>
  text.replace(/[&<>`]|[\\*[\]|~#${}!]|(?<![a-z\d])_|_(?![a-z\d])/gi, (mark) => ENTITIES[mark] ?? `\\${mark}`);

const QUOTED_NAME = /(?<!\()"[^"&<>`|[\]\\]+"/;
/** Renderers make links of addresses, and pictures of :words:, whatever is escaped. Only a code span stops them. */
const LINKED_WORD = /(?<![^\s"&<>`|[\]\\])(?=[^\s"&<>`|[\]\\]*(?:@|www\.|:[^\s"&<>`|[\]\\]))[^\s"&<>`|[\]\\]+/;
const CODE = new RegExp(`((?:${QUOTED_NAME.source}|${LINKED_WORD.source})+)`, "i");

/** The checker's sentences hold names from the model, so all of each is treated as untrusted. */
export function inline(text: string): string {
  const pieces = text.trim().split(CODE);
  const safe = pieces.map((piece, index) => (index % 2 ? `\`${piece.replace(/^"([^"]+)"$/, "$1")}\`` : escaped(piece)));
  return safe.join("").replace(/^[-+=]|(?<=^\d+)[.)](?=\s|$)/, "\\$&");
}

const MARKS = { loss: "█", bound: "▒", baseline: "┃" };

const tableOf = ([heading, ...rows]: readonly (readonly string[])[], alignment: string): string =>
  [heading!, heading!.map((_, column) => (column === 0 ? "---" : alignment)), ...rows]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");

function row([label, text]: Row): string {
  if (label === "") return `\n${inline(text)}\n`;
  const [first, ...rest] = text.split("\n").map((line, index) => inline(index === 0 ? line : line.replace(/^- /, "")));
  return [`- **${inline(label)}:** ${first}`, ...rest.map((line) => `  - ${line}`)].join("\n");
}

function bars(rows: readonly Row[]): string {
  const drawn = rows.flatMap(([label, text, bar]) =>
    bar ? [[inline(text), inline(label), `\`${drawBar(bar, MARKS, "·")}\``]] : [],
  );
  return tableOf([["", "guarantee", "against the baseline"], ...drawn], "---");
}

/** A title holds no name from the certificate, since Markdown isn't read there. */
const fold = (title: string, blocks: readonly string[]): string =>
  [`<details><summary>${title}</summary>`, ...blocks, "</details>"].join("\n\n");

const cellsOf = ({ name, estimate, interval, remark }: ResultLine): string[] =>
  [name, estimate, interval, remark].map(inline);

function resultTables({ heading, blocks }: NonNullable<Section["results"]>): string[] {
  if (!heading) {
    const goals = blocks.map((goal) => [`**${goal.status}**`, ...cellsOf(goal)]);
    return [tableOf([["status", "goal", "estimate", "confidence interval", ""], ...goals], "---")];
  }
  const top = [...heading.map(inline), ""];
  const lines = blocks.flatMap((block) => [
    cellsOf(block),
    ...block.groups.map((group) => cellsOf({ ...group, name: `· ${group.name}` })),
    ...[block.fold && `and ${block.fold.title}, folded below`, block.note].flatMap((note) =>
      note ? [[`· ${inline(note)}`, "", "", ""]] : [],
    ),
  ]);
  const folds = blocks.flatMap(({ name, fold: rest }) =>
    rest ? [fold(rest.title, [tableOf([[inline(name), ...top.slice(1)], ...rest.lines.map(cellsOf)], "---")])] : [],
  );
  return [tableOf([top, ...lines], "---"), ...folds];
}

function body({ rows, fold: rest, legend, table, results }: Section): string[] {
  const plain = rows.filter(([, , bar]) => !bar).map(row);
  const cells = table?.map((cells) => cells.map(inline));
  return [
    ...(results ? resultTables(results) : []),
    plain.join("\n").trim(),
    ...(legend ? [bars(rows), inline(legendText(legend, MARKS))] : []),
    ...(rest ? [fold(rest.title, [bars(rest.lines)])] : []),
    ...(cells ? [tableOf(cells, "---:")] : []),
  ].filter(Boolean);
}

const section = (each: Section): string => [`### ${inline(each.title)}`, ...body(each)].join("\n\n");

/** The few lines that stand above the fold. */
function essentials(report: Report): Row[] {
  const { summary } = report;
  const sample = gatedSample(summary);
  const conditions = conditionsByKind(summary).filter(({ kind }) => kind !== "literal" && kind !== "evidence-only");
  const further = conditions.length > 0 ? [`Also: ${conditions.map(({ meaning }) => meaning).join("; ")}.`] : [];
  const rows: [label: string, text: string | undefined][] = [
    ["Model", `"${modelName(report)}"`],
    ["Assumed", [...assumptionsOf(summary), ...further].join(" ")],
    ["Measured", sample && [`${measured(summary, sample)}, in ${dataName(sample)}.`, ...doubtsOf(summary)].join(" ")],
    ["Caution", caveatOf(summary)],
  ];
  return rows.filter((each): each is [string, string] => Boolean(each[1]));
}

function opening({ summary }: Report): string[] {
  const { alarms, goals, paragraphs } = openingOf(summary, asFlag);
  const [first, ...further] = [...alarms, ...(goals ? [goals.title] : paragraphs)].map(inline);
  const headline = [`**${first}**`, ...further].join(" ");
  return goals ? [headline, ...body(goals), ...paragraphs.map(inline)] : [headline];
}

export function markdownReport(report: Report): string {
  const sections = sectionsOf(report, "What was checked when this was written");
  const details = sections.filter(({ isDetail }) => isDetail).map(section);
  const advice = [...planAdvice(report).map(inline), verifyingAdvice(report)].join(" ");
  const blocks = [
    `## ${kindOf(report.summary)}`,
    ...opening(report),
    essentials(report).map(row).join("\n"),
    `${advice}\n\`\`\`sh\n${verifyingCommand(report)}\n\`\`\``,
    fold("The conditions, the figures and the mathematics", [
      ...sections.filter(({ isDetail }) => !isDetail).map(section),
      ...(details.length > 0 ? [fold("All of the proof and capacity", details)] : []),
    ]),
  ];
  return `${blocks.join("\n\n")}\n`;
}
