/** What src/ may use of this folder. */
export type { Examined, Summary, Verdict } from "./types.js";
