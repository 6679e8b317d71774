/** What src/ may use of this folder. */
export type { Extras } from "./check.js";
export { summariseTest } from "./summary.js";
export type * from "./types.js";
