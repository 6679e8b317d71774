/** What src/ may use of this folder. */
export { assumptionsOf, conditionsByKind } from "./assumptions.js";
export { leastSample } from "./capacity-lead.js";
export { checkedSection } from "./checked.js";
export {
  describeFailure,
  describeLead,
  describeSummary,
  describeTest,
  drawBar,
  layOut,
  layOutParagraphs,
  legendText,
} from "./describe.js";
export { partName } from "./evidence.js";
export { asFlag } from "./flags.js";
export { gatedTraining, leadOf } from "./lead.js";
export { dataName, hasLoss, measured, showBound, showError, showLoss } from "./loss.js";
export { cautionText } from "./reading.js";
export { resultNotes } from "./results.js";
export { type Bar, clipped, type Row, type Section } from "./rows.js";
export { CAPACITY_TITLE, hasProof, summarySections } from "./sections.js";
export { showConfidence } from "./shares.js";
