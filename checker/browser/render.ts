/** Lays out a verdict. */
import { exitStatus } from "../base/failure.js";
import { showBytes } from "../base/numbers.js";
import type { Progress } from "../base/watch.js";
import { checkedSections } from "../text/checked.js";
import { awaitsConditions, describeFailure, failureHeadline } from "../text/describe.js";
import { type Lead, openingOf } from "../text/lead.js";
import { summarySections } from "../text/sections.js";
import type { Passed, Refused } from "../verdict/types.js";
import { byId, element, prose } from "./elements.js";
import { asLabel } from "./labels.js";
import { section, sections } from "./sections.js";
import { type Sight, standingOf } from "./standing.js";
import { namesInWords } from "./unused.js";

type State = "waiting" | "working" | "valid" | "undecided" | "rejected" | "error";

/** The headline stays in sight, `reasons` stand above the form on a narrow screen, and `details` below it. */
function show(state: State, headline: string, reasons: Node[] = [], details: Node[] = [], grade = ""): void {
  Object.assign(byId("verdict").dataset, { state, grade });
  byId("headline").replaceChildren(...prose(headline));
  byId("reasons").replaceChildren(...reasons);
  byId("details").replaceChildren(...details);
}

const paragraph = (text: string, className = ""): Node => element("p", { className }, ...prose(text));

export const showWaiting = (what: string): void => show("waiting", what);
export const showWorking = (): void => show("working", "Checking...");

export function showProgress({ done, total }: Progress): void {
  const headline = `Hashing: ${showBytes(BigInt(done))} of ${showBytes(BigInt(total))}`;
  show("working", headline, [element("progress", { max: total, value: done })]);
}

const opening = ({ alarms, goals, paragraphs }: Lead): Node[] => [
  ...alarms.map((text) => paragraph(text, "lead warning")),
  ...(goals ? [section(goals)] : []),
  ...paragraphs.map((text) => paragraph(text, goals ? "" : "lead")),
];

export function showValid(examined: Passed, sight: Sight, notes: readonly string[]): void {
  const { summary, demanded } = examined;
  const lead = openingOf(summary, asLabel);
  const { grade, headline, warnings, rows } = standingOf(examined, lead.vacuous, sight);
  const [checked, ...demands] = checkedSections(summary, demanded, asLabel);
  const { paperwork } = sight.unused;
  const hints = [
    ...notes,
    ...(paperwork.length > 0 ? [`Not used, being no model or data: ${namesInWords(paperwork)}.`] : []),
    `${summary.test || summary.train ? "What was counted" : "That the proof is about what the files compute"} is the signer's word, which only tamecert audit can test.`,
    'Each file is hashed once. If one has changed since you gave it, press "Check again".',
  ];
  const reasons = [
    ...opening(lead),
    ...warnings.map((text) => paragraph(text, "warning")),
    ...hints.map((text) => paragraph(text, "hint")),
  ];
  const all = summarySections(summary, [{ ...checked!, rows: [...checked!.rows, ...rows] }, ...demands]);
  show("valid", headline, reasons, sections(all), grade);
}

const LONGEST_REASON = 170;

/** The headline stays in sight when all else has scrolled away, so it carries the first reason. */
function inBrief([first = "", ...others]: readonly string[]): string {
  const short = first.replace(/(: (estimate|its SHA-256) .*|( \(at .*\))? \[\w+\])$/, "").replace(/\.?$/, ".");
  const cut = short.length > LONGEST_REASON ? `${short.slice(0, LONGEST_REASON).replace(/ \S*$/, "")}…` : short;
  return `${cut}${others.length > 0 ? ` (and ${others.length} more)` : ""}`;
}

const UNDECIDED = "NOT YET DECIDED: the certificate rests on a condition that is yours to accept.";
const UNDECIDED_HINT = "No check has failed. The files are compared once you accept each condition.";

export function showFailure(refused: Refused, notes: readonly string[] = []): void {
  const lines = describeFailure(refused, asLabel).split("\n");
  const errors = element("ul", {}, ...lines.map((line) => element("li", {}, ...prose(line))));
  const hints = notes.map((text) => paragraph(text, "hint"));
  if (awaitsConditions(refused)) {
    show("undecided", UNDECIDED, [errors, paragraph(UNDECIDED_HINT, "hint"), ...hints]);
    return;
  }
  const isRejected = exitStatus(refused) === 1;
  const headline = `${isRejected ? "REJECTED:" : failureHeadline(refused)} ${inBrief(lines)}`;
  const { summary, demanded = [] } = refused;
  // One that missed only a goal or a gate still has its results to show.
  const lead = summary ? opening(openingOf(summary, asLabel)) : [];
  const details = summary ? sections(summarySections(summary, checkedSections(summary, demanded, asLabel))) : [];
  show(isRejected ? "rejected" : "error", headline, [errors, ...hints, ...lead], details);
}
