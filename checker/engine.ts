/** What src/ may use of the checker, beside index.ts. This is not public. */
export { readPublicKey } from "./crypto/keys.js";
export { exitStatus } from "./failure.js";
export { PAYLOAD_TYPE, signingBytes } from "./input/envelope.js";
export type * from "./kernel/analysis.js";
export type * from "./kernel/format.js";
export { limits } from "./kernel/limits.js";
export { type ErrorCode, type Problem, Rejection } from "./kernel/rejection.js";
export { analyse } from "./kernel/replay.js";
export { valueType } from "./kernel/value-types.js";
export { readArguments } from "./node/arguments.js";
export { type Audited, runCheck, showProgress } from "./node/command.js";
export { examine } from "./node/examine.js";
export { hashFiles } from "./node/hash.js";
export { describeFailure, describeSummary, layOut } from "./text/describe.js";
export { plural, showBytes, showCount } from "./text/numbers.js";
export { printable, printableJson } from "./text/printable.js";
export { checkedSection, clipped, type Row, type Section, summarySections } from "./text/sections.js";
export type * from "./verdict.js";
