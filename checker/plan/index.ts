/** What src/ may use of this folder. */
export { planDifference } from "./difference.js";
export { metricFileOf, planFileOf } from "./file.js";
export { PLAN_FILE_BYTES, parsePlan, readPlan } from "./read.js";
