import { realGap, storedGap } from "../bounds.js";
import { parseInteger } from "../exact.js";
import { type Check, demandGap, inClaim, isMade } from "./claim.js";

/** The gap at a stated number of examples is at most the stated one. */
export const gap: Check<"gap"> = ({ samples, real, stages, stored }, analysis, { delta }) => {
  inClaim("gap.real", () => {
    if (isMade(real, stages)) demandGap(realGap(analysis, parseInteger(samples), stages, delta), real, samples);
  });
  inClaim("gap.stored", () => demandGap(storedGap(analysis, parseInteger(samples), delta), stored, samples));
};
