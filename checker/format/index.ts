/** What src/ may use of this folder. */
export { inputLimits } from "./limits.js";
export { type Certificate, evidenceOf, isProved, isUnopened, type SignedStatement, upgrade } from "./statement.js";
export type * from "./types.js";
export { remarksInLabel } from "./upgrade.js";
export { isFolderOfWeights } from "./v1/layout.js";
