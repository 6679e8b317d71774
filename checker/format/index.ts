/** What src/ may use of this folder. */
export type { Certificate, Statement } from "./statement.js";
export { isFolderOfWeights } from "./v1/layout.js";
export type * from "./v1/types.js";
