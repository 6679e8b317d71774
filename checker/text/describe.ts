/** A verdict as text for a terminal. */

import { exitStatus, type Rejected } from "../base/failure.js";
import { type Phrase, type Spelling, spell } from "../base/phrase.js";
import { printableMessage } from "../base/printable.js";
import type { ErrorCode, Objection } from "../base/rejection.js";
import { AS_JSON } from "../options/table.js";
import type { Demanded, Refused, Summary, TestSummary } from "../verdict/types.js";
import { evidenceAssumptions } from "./assumptions.js";
import { checkedSections } from "./checked.js";
import { testSections } from "./evidence.js";
import { asFlag } from "./flags.js";
import { layOut, layOutParagraphs, type View } from "./layout.js";
import { cautionParagraph, type Lead, openingOf, testLead } from "./lead.js";
import { runSection } from "./reading.js";
import type { Section } from "./rows.js";
import { summarySections } from "./sections.js";

/** Past this many, only the JSON lists them all. */
const ERRORS_SHOWN = 50;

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
  const sections = [...testSections(evaluated, evaluated.test), runSection(evaluated), assumed];
  return `${opening}\n\n${layOut(sections, { wayOut: AS_JSON })}`;
}

/** What a certificate claims, with no word on who checked it. */
export const describeSummary = (summary: Summary, view: View = {}): string =>
  `${describeLead(summary)}\n\n${layOut(summarySections(summary), view)}`;

export const VALID = "VALID: the certificate passed every check that was made.";

export function describeValid(
  summary: Summary,
  notes: readonly Phrase[],
  { demanded = [], ...view }: View & { demanded?: readonly Demanded[] } = {},
): string {
  const rows = notes.map((note) => ["", printableMessage(spell(note, asFlag))] as const);
  const checked = [
    ...checkedSections(summary, demanded, asFlag),
    ...(rows.length > 0 ? [{ title: "Audit", rows }] : []),
  ];
  return `${VALID}\n\n${describeLead(summary)}\n\n${layOut(summarySections(summary, checked), view)}`;
}

/** Only the engine's refusals have these codes. Their lines are kept, and indented so that none passes for a verdict. */
const MULTILINE: readonly ErrorCode[] = ["unsupported", "unprovable", "parameters"];

function describeObjection({ code, ...objection }: Objection, spelling: Spelling): string {
  const [message, at] = [spell(objection.message, spelling), spell(objection.at, spelling)];
  const text = `${message}${message.includes(at) ? "" : ` (at ${at})`} [${code}]`;
  return (MULTILINE.includes(code) ? text.split("\n") : [text]).map(printableMessage).join("\n  ");
}

export function describeFailure({ errors }: Rejected, spelling: Spelling): string {
  const more = errors.length > ERRORS_SHOWN ? [`And ${errors.length - ERRORS_SHOWN} more.`] : [];
  return [...errors.slice(0, ERRORS_SHOWN).map((error) => describeObjection(error, spelling)), ...more].join("\n");
}

/** The signature and the proof passed, and the verifier has only to say whether they accept what it assumes. */
export const awaitsConditions = ({ errors }: Rejected): boolean => errors.every(({ code }) => code === "condition");

export function failureHeadline(refused: Refused): string {
  if (exitStatus(refused) !== 1) return "The check could not be made.";
  if (awaitsConditions(refused)) return "REJECTED: the certificate rests on a condition that you have not accepted.";
  if (refused.summary) return "REJECTED: a goal of the plan, or a demand of yours, is not met.";
  return "REJECTED: the certificate failed a check.";
}

/** One that missed only a goal or a gate is shown whole. That is long, so it also ends with the headline. */
export function describeRejection(refused: Refused, view: View = {}): string {
  const { summary, demanded = [] } = refused;
  const headline = failureHeadline(refused);
  const reasons = describeFailure(refused, asFlag);
  if (!summary) return `${headline}\n\n${reasons}`;
  const { goals, ...lead } = openingOf(summary, asFlag);
  const sections = summarySections(summary, checkedSections(summary, demanded, asFlag));
  const blocks = [headline, goals && layOut([goals]), reasons, layOutLead(lead), layOut(sections, view), headline];
  return blocks.filter(Boolean).join("\n\n");
}
