/** What src/ may use of this folder. */
export { assumptionsOf, conditionsByKind } from "./assumptions.js";
export { leastSample } from "./capacity-lead.js";
export { checkedSections, pinsPlan } from "./checked.js";
export { rareClasses } from "./classes.js";
export { describeFailure, describeLead, describeSummary, describeTest } from "./describe.js";
export { asFlag } from "./flags.js";
export { drawBar, layOut, layOutColumns, layOutParagraphs, legendText, type View } from "./layout.js";
export { gatedTraining, type Lead, leadSentences, openingOf } from "./lead.js";
export { dataName, hasLoss, measured, showBound, showError, showLoss } from "./loss.js";
export { cautionText, runSection } from "./reading.js";
export { goalsIn, kindOfGroups, resultNotes } from "./results.js";
export type { Bar, Gauge, ResultBlock, ResultLine, Row, Section } from "./rows.js";
export { clipped } from "./rows.js";
export { CAPACITY_TITLE, hasProof, summarySections } from "./sections.js";
export { showConfidence, showShare } from "./shares.js";
export { shownParts } from "./subgroups.js";
