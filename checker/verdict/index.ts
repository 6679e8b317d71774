/** What src/ may use of this folder. */
export type { Extras } from "./check.js";
export { unmetGoals } from "./goals.js";
export { leaksIn } from "./leaks.js";
export { summariseResults } from "./results.js";
export { type Confirmed, summariseTest } from "./summary.js";
export type * from "./types.js";
export {
  goalWords,
  groupName,
  measureName,
  nameOf,
  resultName,
  showEstimate,
  showInterval,
  worstFirst,
} from "./wording.js";
