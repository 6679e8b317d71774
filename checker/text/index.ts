/** What src/ may use of this folder. */
export { describeFailure, describeSummary, layOut } from "./describe.js";
export { asFlag } from "./flags.js";
export { checkedSection, clipped, type Row, type Section, summarySections } from "./sections.js";
