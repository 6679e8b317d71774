/** What src/ may use of this folder. */
export type { Analysis, Condition, Fraction } from "./analysis.js";
export { limits } from "./limits.js";
export { analyse } from "./replay.js";
export { valueType } from "./value-types.js";
