/** Version 1 has no field for remarks, and its checkers refuse new ones. So there they are the first input's label. */
import type { AnyStatement } from "./statement.js";
import type { Remarks } from "./v2/types.js";

const GUESSED = "task guessed";

export function remarksAsLabel({ sources = {}, taskIsGuess }: Remarks): string {
  const origins = Object.entries(sources).map(([role, name]) => `${role} from ${name}`);
  return [...origins, ...(taskIsGuess ? [GUESSED] : [])].join("; ");
}

/** Undefined for a label that is anything else. */
export function remarksInLabel(label = ""): Remarks | undefined {
  const parts = label.split("; ");
  const origins = parts
    .filter((part) => part !== GUESSED)
    .map((part) => /^(model|base) from (hf:\/\/.*)$/.exec(part)?.slice(1));
  if (!origins.every((origin) => origin !== undefined)) return undefined;
  return {
    ...(origins.length > 0 && { sources: Object.fromEntries(origins) }),
    ...(parts.includes(GUESSED) && { taskIsGuess: true }),
  };
}

export function remarksOf({ predicateType, predicate }: AnyStatement): Remarks | undefined {
  if (predicateType !== "urn:tamecert:certificate:v1") return predicate.remarks;
  return remarksInLabel(predicate.derivation.find(({ op }) => op === "input")?.label);
}
