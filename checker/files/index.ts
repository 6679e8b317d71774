/** What src/ may use of this folder. */

export { poolBitsOf } from "./description.js";
export { holdsNoRows } from "./listed.js";
export { isCompanion, isFolderConfig, isHidden, isLoadable } from "./loadable.js";
