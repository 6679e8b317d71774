/** What `tamecert evaluate` prints. */
import {
  confusionSections,
  evidenceAssumptions,
  layOut,
  layOutParagraphs,
  testLead,
  testSections,
} from "../../checker/text/index.js";
import type { Evaluated } from "../measure/evaluated.js";

export function describeEvaluation(evaluated: Evaluated): string {
  const { lossName, scale, delta, confusion, runtime } = evaluated;
  const judged = { loss: lossName, scale, delta };
  const assumed = { title: "Assumed", rows: [["", evidenceAssumptions({ test: evaluated }).join(" ")] as const] };
  return [
    layOutParagraphs([testLead(judged, evaluated)]),
    layOut([
      ...testSections(judged, evaluated),
      ...confusionSections({ confusion: confusion ?? undefined }, "test"),
      assumed,
    ]),
    `Run in ${`${runtime.name} ${runtime.version}`.trim()}. Nothing was signed: \`tamecert certify --test\` does that.`,
  ].join("\n\n");
}
