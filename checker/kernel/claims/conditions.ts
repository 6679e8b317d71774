import { refuse } from "../../base/rejection.js";
import type { Check } from "./claim.js";

export const conditions: Check<"conditions"> = (stated, analysis) => {
  const listed = new Set<string>(stated);
  const missing = analysis.conditions.find(({ kind }) => !listed.has(kind));
  if (missing) refuse(`the condition "${missing.kind}", at ${missing.at}, is not listed`);
};
