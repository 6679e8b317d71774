/** A section for a model card. */
import {
  asFlag,
  assumptionsOf,
  conditionsByKind,
  dataName,
  drawBar,
  leadOf,
  legendText,
  measured,
  partName,
  type Row,
  type Section,
  showBound,
} from "../../checker/text/index.js";
import type { Summary } from "../../checker/verdict/index.js";
import { verifyingAdvice, verifyingCommand } from "./command.js";
import { caveatOf, doubtsOf, gatedSample, kindOf, type Report, sectionsOf } from "./report.js";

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

function bars(rows: readonly Row[], legend: NonNullable<Section["legend"]>): string[] {
  const drawn = rows.flatMap(([label, text, bar]) =>
    bar ? [[inline(text), inline(label), `\`${drawBar(bar, MARKS, "·")}\``]] : [],
  );
  return [tableOf([["", "guarantee", "against the baseline"], ...drawn], "---"), inline(legendText(legend, MARKS))];
}

function section({ title, rows, legend, table, list }: Section): string {
  const plain = rows.filter(([, , bar]) => !bar).map(row);
  const cells = table?.map((cells) => cells.map(inline));
  return [
    `### ${inline(title)}`,
    list &&
      tableOf(
        [list.heading!, ...list.lines].map((line) => line.map(inline)),
        "---",
      ),
    plain.join("\n").trim(),
    ...(legend ? bars(rows, legend) : []),
    cells && tableOf(cells, "---:"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The few lines that stand above the fold. */
function essentials(summary: Summary): Row[] {
  const sample = gatedSample(summary);
  const [weakest] = summary.test?.parts.toSorted((a, b) => b.bound - a.bound) ?? [];
  const conditions = conditionsByKind(summary).filter(({ kind }) => kind !== "literal" && kind !== "evidence-only");
  const further = conditions.length > 0 ? [`Also: ${conditions.map(({ meaning }) => meaning).join("; ")}.`] : [];
  const rows: [label: string, text: string | undefined][] = [
    ["Assumed", [...assumptionsOf(summary), ...further].join(" ")],
    ["Measured", sample && [`${measured(summary, sample)}, in ${dataName(sample)}.`, ...doubtsOf(summary)].join(" ")],
    [
      "Weakest part",
      weakest &&
        `${partName(weakest)}, with ${summary.loss === "zero-one" ? "an error rate" : "a mean loss"} of at most ${showBound(summary, weakest.bound)}.`,
    ],
    ["Caution", caveatOf(summary)],
  ];
  return rows.filter((each): each is [string, string] => Boolean(each[1]));
}

export function markdownReport(report: Report): string {
  const { summary } = report;
  const [opening, ...further] = leadOf(summary, asFlag).paragraphs.map(inline);
  const blocks = [
    `## ${kindOf(summary)}`,
    [`**${opening}**`, ...further].join(" "),
    essentials(summary).map(row).join("\n"),
    `${verifyingAdvice(report)}\n\`\`\`sh\n${verifyingCommand(report)}\n\`\`\``,
    "<details><summary>The conditions, the figures and the mathematics</summary>",
    ...sectionsOf(summary, "What was checked when this was written").map(section),
    "</details>",
  ];
  return `${blocks.join("\n\n")}\n`;
}
