/** Sections as plain text, 100 columns wide. */
import type { Mention } from "../base/phrase.js";
import { DETAILS } from "../options/table.js";
import type { Bar, Fold, ResultLine, Row, Section } from "./rows.js";

const WIDTH = 100;
const LABEL_WIDTH = 15;
const BAR_WIDTH = 24;
/** A longer name stands on a line of its own, so that it moves no other's figures. */
const WIDEST_NAME = 60;

export interface View {
  /** Whether to unfold all. */
  details?: boolean;
  /** The flag that gives what is left out. */
  wayOut?: Mention;
}

const NO_WIDTH = /\u200d\p{Extended_Pictographic}|[\p{Mn}\p{Me}\p{Cf}\p{Emoji_Modifier}]/gu;
const DOUBLE_WIDTH = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** In a terminal's cells. */
const widthOf = (text: string): number =>
  /^[ -~]*$/.test(text) ? text.length : [...text.replace(NO_WIDTH, "").replace(DOUBLE_WIDTH, "  ")].length;

const spaceFor = (text: string, width: number): string => " ".repeat(Math.max(0, width - widthOf(text)));

/** Splits at spaces, but not within an isolated name, which a new line would end. */
const BETWEEN_WORDS = / (?![^\u2068\u2069]{0,2000}\u2069)/;

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(text.includes("\u2068") ? BETWEEN_WORDS : " ")) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + widthOf(word) < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

const MARKS = { loss: "#", bound: "+", baseline: "|" };

/** In plain characters, which any terminal or log can show. A guarantee is never drawn shorter than it is. */
export function drawBar({ loss, bound, baseline }: Bar, marks = MARKS, blank = " "): string {
  const measured = marks.loss.repeat(Math.round(loss * BAR_WIDTH));
  const cells = measured.padEnd(Math.ceil(bound * BAR_WIDTH), marks.bound).padEnd(BAR_WIDTH, blank);
  const at = Math.round(baseline * BAR_WIDTH);
  return cells.slice(0, at) + marks.baseline + cells.slice(at);
}

function hanging(start: string, text: string): string[] {
  const lines = text.split("\n").flatMap((paragraph) => wrap(paragraph, WIDTH - 2 - start.length));
  return lines.map((line, index) => `  ${index === 0 ? start : " ".repeat(start.length)}${line}`);
}

const layOutRow = ([label, text, bar]: Row): string[] =>
  hanging((label && `${label} `.padEnd(LABEL_WIDTH)) + (bar ? `${drawBar(bar)} ` : ""), text);

/** Lines of cells in columns. A cell that is wider than `widest` moves only its own line. */
export function layOutColumns(
  table: readonly (readonly string[])[],
  { widest = Infinity, areCounts = false } = {},
): string[] {
  const widths = (table[0] ?? []).map((_, column) =>
    Math.min(
      widest,
      table.reduce((most, cells) => Math.max(most, widthOf(cells[column] ?? "")), 0),
    ),
  );
  const padded = (cell: string, column: number): string => {
    const space = spaceFor(cell, widths[column]!);
    return areCounts && column > 0 ? space + cell : cell + space;
  };
  return table.map((cells) => `  ${cells.map(padded).join("  ")}`.trimEnd());
}

const leftOut = ({ title }: Fold<unknown>, { wayOut = DETAILS }: View): string =>
  `and ${title}. ${wayOut.flag} lists them.`;

function layOutResults({ heading, blocks }: NonNullable<Section["results"]>, view: View): string[] {
  const indented = (line: ResultLine): ResultLine => ({ ...line, name: `- ${line.name}` });
  const entries = blocks.flatMap((block): (ResultLine | string)[] => {
    const { groups, fold, note } = block;
    const rest = !fold ? [] : view.details ? fold.lines.map(indented) : [leftOut(fold, view)];
    return [block, ...groups.map(indented), ...rest, ...(note ? [note] : [])];
  });
  if (heading) entries.unshift({ name: heading[0], estimate: heading[1], interval: heading[2], remark: "" });
  const lines = entries.filter((entry) => typeof entry !== "string");
  const widest = (cell: (line: ResultLine) => string, limit = Infinity): number =>
    lines.map((line) => widthOf(cell(line))).reduce((most, width) => (width > limit ? most : Math.max(most, width)), 0);
  const statusWidth = widest(({ status }) => (status ? `${status}  ` : ""));
  const estimateWidth = widest(({ estimate }) => estimate);
  const intervalWidth = widest(({ interval }) => interval);
  const room = WIDTH - 6 - statusWidth - estimateWidth - intervalWidth;
  const nameWidth = widest(({ name }) => name, Math.min(room, heading ? WIDEST_NAME - 14 : WIDEST_NAME));

  return entries.flatMap((entry) => {
    if (typeof entry === "string") return hanging("- ", entry);
    const { status = "", name, estimate, interval, remark } = entry;
    const start = status.padEnd(statusWidth);
    const figures = `  ${estimate.padEnd(estimateWidth)}  ${interval.padEnd(intervalWidth)}`;
    const isLong = widthOf(name) > nameWidth;
    const line = `  ${isLong ? " ".repeat(statusWidth + nameWidth) : start + name + spaceFor(name, nameWidth)}${figures}`;
    const fits = remark === "" || widthOf(line) + 2 + widthOf(remark) <= WIDTH;
    return [
      ...(isLong ? hanging(start, name) : []),
      (fits ? `${line}  ${remark}` : line).trimEnd(),
      ...(fits ? [] : hanging(" ".repeat(statusWidth || 4), remark)),
    ];
  });
}

export const legendText = (legend: NonNullable<Section["legend"]>, marks = MARKS): string =>
  `${marks.loss} ${legend.loss}, ${marks.bound} ${legend.bound}, ${marks.baseline} ${legend.baseline}`;

function layOutSection({ title, rows, fold, legend, table, results }: Section, view: View): string {
  const margin = " ".repeat(LABEL_WIDTH);
  const rest = !fold ? [] : view.details ? fold.lines.flatMap(layOutRow) : hanging(margin, leftOut(fold, view));
  return [
    title,
    ...(results ? layOutResults(results, view) : []),
    ...rows.flatMap(layOutRow),
    ...rest,
    ...(legend ? [`  ${margin}${legendText(legend)}`] : []),
    ...(table ? layOutColumns(table, { areCounts: true }) : []),
  ].join("\n");
}

/** The section before those that are left out says how to see them. */
export const layOut = (sections: readonly Section[], view: View = {}): string =>
  sections
    .flatMap((section, index) => {
      if (view.details) return section;
      if (section.isDetail) return [];
      return sections[index + 1]?.isDetail
        ? { ...section, title: `${section.title} (${DETAILS.flag} gives all)` }
        : section;
    })
    .map((section) => layOutSection(section, view))
    .join("\n\n");

export const layOutParagraphs = (paragraphs: readonly string[]): string =>
  paragraphs.map((paragraph) => wrap(paragraph, WIDTH).join("\n")).join("\n\n");
