/** Each claim is one comparison with what replay gives (docs/reference/format.md, "The claims"). */
import type { Claims } from "../../format/types.js";
import type { Analysis } from "../analysis.js";
import { parseProbability } from "../bounds.js";
import { type Check, demandEqual, inClaim } from "./claim.js";
import { conditions } from "./conditions.js";
import { dimension } from "./dimension.js";
import { gap } from "./gap.js";
import { holdout } from "./holdout.js";
import { samples } from "./samples.js";
import { structure } from "./structure.js";

/** Keyed by the claims' own type, so a claim that is decoded and has no check here doesn't compile. */
const CHECKS: { [Name in keyof Required<Claims>]: Check<Name> } = {
  structure,
  parameters: (stated, analysis) => demandEqual(stated, analysis.parameters),
  bits: (stated, analysis) => demandEqual(stated, analysis.bits),
  conditions,
  epsilon: parseProbability,
  delta: parseProbability,
  dimension,
  samples,
  gap,
  holdout,
};

export function checkClaims(claims: Claims, analysis: Analysis): void {
  const check = <Name extends keyof Claims>(name: Name): void => {
    const claim = (claims as Required<Claims>)[name];
    if (claim !== undefined) inClaim(name, () => CHECKS[name](claim, analysis, claims));
  };
  for (const name of Object.keys(CHECKS)) check(name as keyof Claims);
}
