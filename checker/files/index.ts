/** What src/ may use of this folder. */
export { isFolderConfig, isLoadable } from "./loadable.js";
