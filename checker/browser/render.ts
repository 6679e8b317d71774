/** Lays out a verdict. */
import { exitStatus, type Rejected } from "../base/failure.js";
import { showBytes } from "../base/numbers.js";
import type { Progress } from "../base/watch.js";
import { checkedSection } from "../text/checked.js";
import { describeFailure, failureHeadline } from "../text/describe.js";
import { leadOf } from "../text/lead.js";
import { summarySections } from "../text/sections.js";
import type { Summary } from "../verdict/types.js";
import { byId, element, prose } from "./elements.js";
import { asLabel } from "./labels.js";
import { section } from "./sections.js";
import { type Sight, standingOf } from "./standing.js";

type State = "waiting" | "working" | "valid" | "rejected" | "error";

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

export function showValid(summary: Summary, sight: Sight, notes: readonly string[]): void {
  const { paragraphs, vacuous } = leadOf(summary, asLabel);
  const { grade, headline, warnings, rows } = standingOf(summary, vacuous, sight);
  const checked = checkedSection(summary, asLabel);
  const when = `Checked at ${new Date().toLocaleTimeString()}. The page doesn't notice a file that changes later.`;
  const trusted = `${summary.test || summary.train ? "The count of errors" : "That the proof is about what the files compute"} is the signer's word, which only tamecert audit can test.`;
  const reasons = [
    ...paragraphs.map((text) => paragraph(text, "lead")),
    ...warnings.map((text) => paragraph(text, "warning")),
    ...[...notes, trusted, when].map((text) => paragraph(text, "hint")),
  ];
  const sections = summarySections(summary, [{ ...checked, rows: [...checked.rows, ...rows] }]);
  show("valid", headline, reasons, sections.map(section), grade);
}

export function showFailure(failure: Rejected, notes: readonly string[] = []): void {
  const lines = describeFailure(failure, asLabel).split("\n");
  const errors = element("ul", {}, ...lines.map((line) => element("li", {}, ...prose(line))));
  const reasons = [errors, ...notes.map((text) => paragraph(text, "hint"))];
  show(exitStatus(failure) === 1 ? "rejected" : "error", failureHeadline(failure), reasons);
}
