/** What src/ may use of this folder. */
export type { Analysis, Fraction } from "./analysis.js";
export { growth, holdoutHolds, realGap, storedGap } from "./bounds.js";
export { layOut as layOutDescription } from "./description/pieces.js";
export { talliedBits } from "./description/pools.js";
export { entriesOf } from "./description/text.js";
export { readingBits } from "./evidence/bits.js";
export { Guarantees } from "./evidence/guarantees.js";
export { SMALLEST_GROUP } from "./evidence/sample.js";
export { effectiveSize, type Observed, UpperLimits } from "./evidence/upper-limit.js";
export { limits } from "./limits.js";
export { analyse } from "./replay.js";
export { applyRule, INTERVAL_RULES } from "./results/closure.js";
export { leafHolds } from "./results/derivation.js";
export { type BoundedLeaf, observedIn } from "./results/leaves.js";
export {
  acrossOf,
  classOf,
  hasGoal,
  labelKey,
  METRICS,
  type MetricDefinition,
  metricNameOf,
  sameColumn,
  sameLabel,
  usesChampion,
} from "./results/metrics.js";
export { type Bound, type End, Leaves, leafKey, type Quantity } from "./results/quantity.js";
export { etaOf, leavesNeeded, type ResultSetting, shapesOf } from "./results/shape.js";
export { valueType } from "./value-types.js";
export { seriesWork } from "./work.js";
