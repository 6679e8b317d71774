/** Lays out a verdict. Text enters the page only as text nodes, never as markup. */

import { exitStatus, type Rejected } from "../base/failure.js";
import { showBytes } from "../base/numbers.js";
import type { Progress } from "../base/watch.js";
import { checkedSection } from "../text/checked.js";
import { describeFailure, failureHeadline, VALID } from "../text/describe.js";
import { leadOf } from "../text/lead.js";
import type { Row, Section } from "../text/rows.js";
import { summarySections } from "../text/sections.js";
import type { AnySummary } from "../verdict/types.js";
import { asLabel } from "./labels.js";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show(state: "waiting" | "working" | "valid" | "rejected" | "error", headline: string, ...rest: Node[]): void {
  const place = document.getElementById("verdict")!;
  place.dataset.state = state;
  place.replaceChildren(element("p", { className: "headline" }, headline), ...rest);
}

function row([label, text]: Row): Node {
  const made = element("p", { className: "row" }, element("b", {}, label), element("span", {}, text));
  made.dataset.label = label;
  return made;
}

const section = ({ title, rows }: Section): Node => element("section", {}, element("h2", {}, title), ...rows.map(row));

export const showWaiting = (what: string): void => show("waiting", what);
export const showWorking = (): void => show("working", "Checking...");

export function showProgress({ done, total }: Progress): void {
  const headline = `Hashing the model: ${showBytes(BigInt(done))} of ${showBytes(BigInt(total))}`;
  show("working", headline, element("progress", { max: total, value: done }));
}

export function showVerdict(verdict: AnySummary | Rejected): void {
  if (verdict.ok) {
    const lead = leadOf(verdict, asLabel).paragraphs.map((text) => element("p", {}, text));
    show("valid", VALID, ...lead, ...[checkedSection(verdict, asLabel), ...summarySections(verdict)].map(section));
    return;
  }
  const lines = describeFailure(verdict, asLabel).split("\n");
  const errors = element("ul", {}, ...lines.map((line) => element("li", {}, line)));
  show(exitStatus(verdict) === 1 ? "rejected" : "error", failureHeadline(verdict), errors);
}
