/** What src/ may use of this folder. */
export { readArguments } from "./arguments.js";
export { runCheck } from "./command.js";
export { examine, type GivenCertificate } from "./examine.js";
export { hashFiles } from "./hash.js";
export { guardOutput } from "./output.js";
export { progressOnTerminal } from "./progress.js";
export { readHead, reasonOf } from "./read.js";
