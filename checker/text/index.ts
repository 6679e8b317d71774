/** What src/ may use of this folder. */
export { checkedSection } from "./checked.js";
export { describeFailure, describeSummary, layOut, layOutParagraphs } from "./describe.js";
export { evidenceAssumptions, testSections } from "./evidence.js";
export { asFlag } from "./flags.js";
export { type Judged, leadOf, leastSample, showBound, showLoss, testLead } from "./lead.js";
export { clipped, type Row, type Section } from "./rows.js";
export { conditionsSection, summarySections } from "./sections.js";
export { showConfidence } from "./shares.js";
