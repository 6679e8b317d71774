/** What src/ may use of this folder. */
export type { Analysis, Fraction } from "./analysis.js";
export { layOut as layOutDescription } from "./description/pieces.js";
export { talliedBits } from "./description/pools.js";
export { entriesOf } from "./description/text.js";
export { readingBits } from "./evidence/bits.js";
export { Guarantees } from "./evidence/guarantees.js";
export { limits } from "./limits.js";
export { analyse } from "./replay.js";
export { valueType } from "./value-types.js";
