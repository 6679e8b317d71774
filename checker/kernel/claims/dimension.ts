import { refuse } from "../../base/rejection.js";
import { growth } from "../bounds.js";
import { fraction, isLess, parseInteger } from "../exact.js";
import { type Check, demandEqual, inClaim, isMade } from "./claim.js";

/** If H(K + 1) < K + 1, no K + 1 examples are shattered. */
export const dimension: Check<"dimension"> = ({ kind, bound, stages }, analysis) => {
  inClaim("dimension.kind", () => demandEqual(kind, analysis.dimensionKind));
  inClaim("dimension.bound", () => {
    if (!isMade(bound, stages)) return;
    const m = parseInteger(bound) + 1n;
    if (!isLess(growth(analysis, m, stages), fraction(m))) refuse(`H(K + 1) < K + 1 doesn't hold for K = ${bound}`);
  });
};
