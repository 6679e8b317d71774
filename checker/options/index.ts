/** What src/ may use of this folder. */
export { OPTIONS, type OptionName, option, type VerifyOptions } from "./table.js";
