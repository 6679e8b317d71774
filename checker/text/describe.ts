/** A verdict as text for a terminal. */

import type { Rejected } from "../base/failure.js";
import { exitStatus } from "../base/failure.js";
import { type Phrase, type Spelling, spell } from "../base/phrase.js";
import { printable } from "../base/printable.js";
import type { ErrorCode, Objection } from "../base/rejection.js";
import type { AnySummary } from "../verdict/types.js";
import { checkedSection } from "./checked.js";
import { asFlag } from "./flags.js";
import { leadOf } from "./lead.js";
import type { Row, Section } from "./rows.js";
import { summarySections } from "./sections.js";

const WIDTH = 100;
const LABEL_WIDTH = 15;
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

function layOutRow([label, text]: Row): string[] {
  const margin = label ? LABEL_WIDTH : 0;
  const lines = text.split("\n").flatMap((paragraph) => wrap(paragraph, WIDTH - 2 - margin));
  return lines.map((line, index) => `  ${(index === 0 ? label : "").padEnd(margin)}${line}`);
}

export const layOut = (sections: readonly Section[]): string =>
  sections.map(({ title, rows }) => [title, ...rows.flatMap(layOutRow)].join("\n")).join("\n\n");

export const layOutParagraphs = (paragraphs: readonly string[]): string =>
  paragraphs.map((paragraph) => wrap(paragraph, WIDTH).join("\n")).join("\n\n");

const describeLead = (summary: AnySummary): string => layOutParagraphs(leadOf(summary, asFlag).paragraphs);

/** What a certificate claims, with no word on who checked it. */
export const describeSummary = (summary: AnySummary): string =>
  `${describeLead(summary)}\n\n${layOut(summarySections(summary))}`;

export const VALID = "VALID: the certificate passed every check that was made.";

export function describeValid(summary: AnySummary, notes: readonly Phrase[]): string {
  const audit: Section[] =
    notes.length > 0 ? [{ title: "Audit", rows: notes.map((note) => ["", printable(spell(note, asFlag))]) }] : [];
  return `${VALID}\n\n${describeLead(summary)}\n\n${layOut([checkedSection(summary, asFlag), ...audit, ...summarySections(summary)])}`;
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
