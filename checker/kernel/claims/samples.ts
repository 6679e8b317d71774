import { realGap, storedGap } from "../bounds.js";
import { parseInteger } from "../exact.js";
import { type Check, demandGap, inClaim, isMade } from "./claim.js";

/** The gap at N examples is at most ε. */
export const samples: Check<"samples"> = ({ real, stages, stored }, analysis, { epsilon, delta }) => {
  inClaim("samples.real", () => {
    if (isMade(real, stages)) demandGap(realGap(analysis, parseInteger(real), stages, delta), epsilon, real);
  });
  inClaim("samples.stored", () => demandGap(storedGap(analysis, parseInteger(stored), delta), epsilon, stored));
};
