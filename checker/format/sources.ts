/** Version 1 has no field for where the files came from, and its checkers refuse new ones. So there it is a step's label. */
import type { AnyStatement } from "./statement.js";
import type { Sources } from "./v2/types.js";

export const sourcesAsLabel = (sources: Sources): string =>
  Object.entries(sources)
    .map(([role, name]) => `${role} from ${name}`)
    .join("; ");

export function sourcesOf({ predicateType, predicate }: AnyStatement): Sources | undefined {
  if (predicateType !== "urn:tamecert:certificate:v1") return predicate.sources;
  const label = predicate.derivation.find(({ op }) => op === "input")?.label ?? "";
  const found = label.split("; ").map((part) => /^(model|base) from (hf:\/\/.*)$/.exec(part)?.slice(1));
  return found.every((entry) => entry !== undefined) ? Object.fromEntries(found) : undefined;
}
