/** A verdict as text for a terminal. */

import { exitStatus, type Rejected } from "../base/failure.js";
import { type Phrase, type Spelling, spell } from "../base/phrase.js";
import { printable } from "../base/printable.js";
import type { ErrorCode, Objection } from "../base/rejection.js";
import type { Refused, Summary, TestSummary } from "../verdict/types.js";
import { evidenceAssumptions } from "./assumptions.js";
import { checkedSection } from "./checked.js";
import { testSections } from "./evidence.js";
import { asFlag } from "./flags.js";
import { cautionParagraph, type Lead, openingOf, testLead } from "./lead.js";
import { runSection } from "./reading.js";
import { goalsSection } from "./results.js";
import type { Bar, Row, Section } from "./rows.js";
import { summarySections } from "./sections.js";

const WIDTH = 100;
const LABEL_WIDTH = 15;
const BAR_WIDTH = 24;
/** Past this many, only the JSON lists them all. */
const ERRORS_SHOWN = 50;

function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

const MARKS = { loss: "#", bound: "+", baseline: "|" };

/** In plain characters, which any terminal or log can show. A guarantee is never drawn shorter than it is. */
export function drawBar({ loss, bound, baseline }: Bar, marks = MARKS, blank = " "): string {
  const [measured, guaranteed] = [Math.round(loss * BAR_WIDTH), Math.ceil(bound * BAR_WIDTH)];
  const cells = marks.loss.repeat(measured).padEnd(guaranteed, marks.bound).padEnd(BAR_WIDTH, blank);
  const at = Math.round(baseline * BAR_WIDTH);
  return cells.slice(0, at) + marks.baseline + cells.slice(at);
}

function layOutRow([label, text, bar]: Row): string[] {
  const start = (label && `${label} `.padEnd(LABEL_WIDTH)) + (bar ? `${drawBar(bar)} ` : "");
  const lines = text.split("\n").flatMap((paragraph) => wrap(paragraph, WIDTH - 2 - start.length));
  return lines.map((line, index) => `  ${index === 0 ? start : " ".repeat(start.length)}${line}`);
}

function layOutTable(table: NonNullable<Section["table"]>): string[] {
  const widths = table[0]!.map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  const padded = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!);
  return table.map((row) => `  ${row.map(padded).join("  ")}`);
}

function layOutList({ heading, lines }: NonNullable<Section["list"]>): string[] {
  const all = heading ? [heading, ...lines] : lines;
  const widths = all[0]!.map((_, column) => all.reduce((most, line) => Math.max(most, line[column]!.length), 0));
  const laidOut = (cells: readonly string[]): string =>
    `  ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join("  ")}`.trimEnd();
  // A goal's remarks, which come last, go below it if they don't fit beside it.
  const isTooLong = (line: readonly string[]): boolean =>
    !heading && line.at(-1) !== "" && laidOut(line).length > WIDTH;
  return all.flatMap((line) =>
    isTooLong(line) ? [laidOut(line.slice(0, -1)), laidOut(["", line.at(-1)!])] : laidOut(line),
  );
}

export const legendText = (legend: NonNullable<Section["legend"]>, marks = MARKS): string =>
  `${marks.loss} ${legend.loss}, ${marks.bound} ${legend.bound}, ${marks.baseline} ${legend.baseline}`;

function layOutSection({ title, rows, legend, table, list }: Section): string {
  const key = legend ? [`  ${" ".repeat(LABEL_WIDTH)}${legendText(legend)}`] : [];
  return [
    title,
    ...(list ? layOutList(list) : []),
    ...rows.flatMap(layOutRow),
    ...key,
    ...(table ? layOutTable(table) : []),
  ].join("\n");
}

export const layOut = (sections: readonly Section[]): string => sections.map(layOutSection).join("\n\n");

export const layOutParagraphs = (paragraphs: readonly string[]): string =>
  paragraphs.map((paragraph) => wrap(paragraph, WIDTH).join("\n")).join("\n\n");

const layOutLead = ({ alarms, goals, paragraphs }: Lead): string =>
  [layOutParagraphs(alarms), goals && layOut([goals]), layOutParagraphs(paragraphs)].filter(Boolean).join("\n\n");

export const describeLead = (summary: Summary): string => layOutLead(openingOf(summary, asFlag));

type Evaluated = Pick<
  Summary,
  "task" | "output" | "loss" | "scale" | "delta" | "runtime" | "reading" | "answer" | "renamed" | "plan"
> & { test: TestSummary };

/** A test set that was measured, and not signed. */
export function describeTest(evaluated: Evaluated): string {
  const { paragraphs, ...lead } = testLead(evaluated, evaluated.test);
  const opening = layOutLead({ ...lead, alarms: [], paragraphs: [...paragraphs, ...cautionParagraph(evaluated)] });
  const assumed: Section = { title: "Assumed", rows: [["", evidenceAssumptions(evaluated).join(" ")]] };
  return `${opening}\n\n${layOut([...testSections(evaluated, evaluated.test), runSection(evaluated), assumed])}`;
}

/** What a certificate claims, with no word on who checked it. */
export const describeSummary = (summary: Summary): string =>
  `${describeLead(summary)}\n\n${layOut(summarySections(summary))}`;

export const VALID = "VALID: the certificate passed every check that was made.";

export function describeValid(summary: Summary, notes: readonly Phrase[]): string {
  const audit: Section[] =
    notes.length > 0 ? [{ title: "Audit", rows: notes.map((note) => ["", printable(spell(note, asFlag))]) }] : [];
  return `${VALID}\n\n${describeLead(summary)}\n\n${layOut(summarySections(summary, [checkedSection(summary, asFlag), ...audit]))}`;
}

/** Only the engine's refusals have these codes. Their lines are kept, and indented so that none passes for a verdict. */
const MULTILINE: readonly ErrorCode[] = ["unsupported", "unprovable", "parameters"];

function describeObjection({ code, ...objection }: Objection, spelling: Spelling): string {
  const [message, at] = [spell(objection.message, spelling), spell(objection.at, spelling)];
  const text = `${message}${message.includes(at) ? "" : ` (at ${at})`} [${code}]`;
  return (MULTILINE.includes(code) ? text.split("\n") : [text]).map(printable).join("\n  ");
}

export function describeFailure({ errors }: Rejected, spelling: Spelling): string {
  const more = errors.length > ERRORS_SHOWN ? [`And ${errors.length - ERRORS_SHOWN} more.`] : [];
  return [...errors.slice(0, ERRORS_SHOWN).map((error) => describeObjection(error, spelling)), ...more].join("\n");
}

export const failureHeadline = (failure: Rejected): string =>
  exitStatus(failure) === 1 ? "REJECTED: the certificate failed a check." : "The check could not be made.";

export function describeRejection(refused: Refused): string {
  const goals = goalsSection(refused.results);
  return [failureHeadline(refused), ...(goals ? [layOut([goals])] : []), describeFailure(refused, asFlag)].join("\n\n");
}
