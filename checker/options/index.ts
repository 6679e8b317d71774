/** What src/ may use of this folder. */
export { type AuditOptions, OPTIONS, type OptionName, option, type VerifyOptions } from "./table.js";
