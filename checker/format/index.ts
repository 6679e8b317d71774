/** What src/ may use of this folder. */
export { inputLimits } from "./limits.js";
export { remarksAsLabel, remarksInLabel } from "./remarks.js";
export {
  type AnyStatement,
  type Certificate,
  evidenceOf,
} from "./statement.js";
export { isFolderOfWeights } from "./v1/layout.js";
export type * from "./v1/types.js";
export type * from "./v2/types.js";
