/** The verifier's demands, as the form holds them. A control's id is its option's name. */
import { mentionsIn } from "../base/phrase.js";
import type { Objection } from "../base/rejection.js";
import { optionsFromWords } from "../options/read.js";
import type { OptionName, VerifyOptions } from "../options/table.js";
import { CONDITION_MEANINGS } from "../verdict/conditions.js";
import { byId, element } from "./elements.js";

const ALLOWED = {
  ...CONDITION_MEANINGS,
  architecture:
    "a guarantee from training data may trust the importer's count, and that the architecture was fixed first",
  vacuous: "a limit on the loss may be met by a guarantee that is no better than a constant answer",
  unmet: "the plan's goals need not be met",
};

/** A name may hold spaces and commas, so a list has one entry a line. */
function wordsOf(name: OptionName): string[] {
  if (name === "allow")
    return Array.from(document.querySelectorAll<HTMLInputElement>("#allow :checked"), ({ value }) => value);
  const text = document.querySelector<HTMLInputElement>(`#${name}:is([type="text"], textarea, select)`)?.value ?? "";
  const words = name === "dims" ? text.replace(/\s*=\s*/g, "=").split(/[\s,;]+/) : text.split("\n");
  return words.map((word) => word.trim()).filter((word) => word !== "");
}

export const readDemands = (): VerifyOptions => optionsFromWords(wordsOf);

export function addConditionBoxes(): void {
  for (const [kind, meaning] of Object.entries(ALLOWED)) {
    if (kind === "literal") continue;
    const box = element("input", { type: "checkbox", value: kind });
    const text = element("span", {}, element("b", {}, `${kind}: `), meaning);
    byId("allow").append(element("label", { className: "tick" }, box, text));
  }
}

export function unfold(control: Element | null): void {
  control?.closest("details")?.setAttribute("open", "");
}

export function unfoldMentioned(errors: readonly Objection[]): void {
  for (const { option } of errors.flatMap(({ message, at }) => mentionsIn([message, at]))) unfold(byId(option));
}
