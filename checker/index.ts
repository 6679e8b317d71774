export type * from "./kernel/analysis.js";
export type * from "./kernel/format.js";
export type { ErrorCode, Problem } from "./kernel/rejection.js";
export type * from "./verdict.js";
