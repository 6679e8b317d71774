/** What src/ may use of this folder. */
export { isCompanion, isFolderConfig, isLoadable } from "./loadable.js";
