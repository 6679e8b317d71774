import { refuse } from "../../base/rejection.js";
import { holdoutHolds } from "../bounds.js";
import { parseInteger } from "../exact.js";
import type { Check } from "./claim.js";

/** The signer attests the examples and the loss. Only the step from those to the bound is proved. */
export const holdout: Check<"holdout"> = ({ samples, loss, bound }, analysis, { delta }) => {
  if (holdoutHolds(analysis, parseInteger(samples), loss, bound, delta)) return;
  refuse(`a mean loss of ${loss} on ${samples} examples doesn't prove the bound ${bound}`);
};
