import { refuse } from "../../base/rejection.js";
import { holdsNamed } from "../structure.js";
import type { Check } from "./claim.js";

export const structure: Check<"structure"> = (stated, analysis) => {
  if (!holdsNamed(stated, analysis.structure)) refuse(`${stated} doesn't contain ${analysis.structure}`);
};
