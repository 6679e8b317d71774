/** What a top-level step states may be weaker than what replay gives, and never stronger. */

import { refuse } from "../base/rejection.js";
import type { Conclusion, Step } from "../format/types.js";
import type { Facts } from "./facts.js";
import { isWithin, parseRange, show } from "./range.js";
import { sameShape, showShape } from "./shape.js";
import { holds, structureName } from "./structure.js";

function overstated(fact: string, stated: string, replayed: string): never {
  refuse(`the stated ${fact} is ${stated}, and replay gives ${replayed}`);
}

function checkConclusion({ shape, range, finite, structure, degree }: Conclusion, facts: Facts): void {
  if (!sameShape(shape, facts.shape)) overstated("shape", showShape(shape), showShape(facts.shape));
  if (!isWithin(facts.range, parseRange(range))) overstated("range", range, show(facts.range));
  if (finite && !facts.finite) refuse("it is stated to be finite, and replay doesn't show that");
  if (!holds(structure, facts.structure)) overstated("structure", structure, structureName(facts.structure));
  if (degree === null) return;
  if (facts.unknownDegree) overstated("degree", degree, "an unknown one");
  if (BigInt(degree) < facts.degree) overstated("degree", degree, `${facts.degree}`);
}

export function checkConclusions({ rule, conclusions }: Step, results: readonly Facts[]): void {
  // A leaf's own fields say it all.
  if (rule === "leaf" && !conclusions) return;
  if (conclusions?.length !== results.length) refuse(`it must state ${results.length} conclusions, one a result`);
  for (const [index, facts] of results.entries()) checkConclusion(conclusions[index]!, facts);
}
