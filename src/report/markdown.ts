/** A section for a model card. */
import { asFlag, checkedSection, type Row, type Section, summarySections } from "../../checker/text/index.js";
import { verifyingAdvice, verifyingCommand } from "./command.js";
import { caveatOf, gistOf, HEADLINE, type Report } from "./report.js";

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

function row([label, text]: Row): string {
  if (label === "") return `\n${inline(text)}\n`;
  const [first, ...rest] = text.split("\n").map((line, index) => inline(index === 0 ? line : line.replace(/^- /, "")));
  return [`- **${inline(label)}:** ${first}`, ...rest.map((line) => `  - ${line}`)].join("\n");
}

const section = ({ title, rows }: Section): string => `### ${inline(title)}\n\n${rows.map(row).join("\n").trim()}`;

export function markdownReport(report: Report): string {
  const { summary } = report;
  const caveat = caveatOf(summary);
  const blocks = [
    "## Capacity certificate",
    `**${HEADLINE}** ${inline(gistOf(summary).join(" "))}`,
    ...(caveat ? [`> ${caveat}`] : []),
    ...summarySections(summary).map(section),
    section({ ...checkedSection(summary, asFlag), title: "What was checked when this was written" }),
    "### Verify it yourself",
    verifyingAdvice(report),
    `\`\`\`sh\n${verifyingCommand(report)}\n\`\`\``,
  ];
  return `${blocks.join("\n\n")}\n`;
}
