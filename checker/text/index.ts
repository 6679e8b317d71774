/** What src/ may use of this folder. */
export { assumptionsOf, conditionsByKind, evidenceAssumptions } from "./assumptions.js";
export { leastSample } from "./capacity-lead.js";
export { checkedSection } from "./checked.js";
export { confusionSections } from "./confusion.js";
export { describeFailure, describeSummary, drawBar, layOut, layOutParagraphs, legendText } from "./describe.js";
export { measured, partName, testSections } from "./evidence.js";
export { asFlag } from "./flags.js";
export { dataName, leadOf, showBound, showLoss, testLead } from "./lead.js";
export { type Bar, clipped, type Row, type Section } from "./rows.js";
export { CAPACITY_TITLE, summarySections } from "./sections.js";
export { showConfidence } from "./shares.js";
