/** What src/ may use of this folder. */
export { readArguments } from "./arguments.js";
export { type Audited, runCheck, showProgress } from "./command.js";
export { examine } from "./examine.js";
export { hashFiles } from "./hash.js";
export { readHead } from "./read.js";
