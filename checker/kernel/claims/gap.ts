import { parseInteger } from "../exact.js";
import { type Check, demandGap, inClaim, isMade } from "./claim.js";

/** The gap at a stated number of examples is at most the stated one. */
export const gap: Check<"gap"> = ({ samples, real, stages, stored }, analysis, { delta }) => {
  inClaim("gap.real", () => {
    if (isMade(real, stages)) demandGap(analysis.realGap(parseInteger(samples), stages, delta), real, samples);
  });
  inClaim("gap.stored", () => demandGap(analysis.storedGap(parseInteger(samples), delta), stored, samples));
};
