import type { Objection } from "../base/rejection.js";
import type { TestSummary } from "./types.js";
import { goalWords, remarksOn, resultName, showEstimate, showInterval } from "./wording.js";

/** One for each goal that failed or is undecided. */
export function unmetGoals({ results = [] }: Pick<TestSummary, "results">): Objection[] {
  return results.flatMap((result, index): Objection[] => {
    if (result.status === undefined || result.status === "met") return [];
    const standing = result.status === "failed" ? "failed" : "is undecided";
    const figures = [`estimate ${showEstimate(result, result)}`, showInterval(result, result), ...remarksOn(result)];
    const message = `The goal for ${resultName(result)}, ${goalWords(result)}, ${standing}: ${figures.join(", ")}.`;
    return [{ code: "policy", message, at: `metrics[${index}]` }];
  });
}
