/** What src/ may use of this folder. */
export { type AuditOptions, option, type VerifyOptions } from "./table.js";
