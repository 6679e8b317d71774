import type { ConditionKind } from "../format/types.js";

export const CONDITION_MEANINGS: Record<ConditionKind, string> = {
  literal: "constants written in the certificate are fixed, not trained",
  frozen: "values held fixed were chosen without seeing the examples",
  range: "inputs or weights stay within a declared range",
  partial: "where an operation is undefined, as in 1/0, it gives a fixed value",
  "fixed-point": "a fixed point exists and is unique",
  analytic: "a named function is analytic where it is used, and was fixed without seeing the examples",
  loss: "the loss is the signer's own, and may not measure what you care about",
  reference: "the reference was fixed, and chosen, without seeing the training examples",
  "evidence-only": "a measurement is enough: definability was not shown, and there is no bound on capacity",
  renamed: "a feature that is read from a column of another name is still that feature",
  graded: "grades that were given elsewhere are this model's, and measure what you care about",
};
export const CONDITION_KINDS = Object.keys(CONDITION_MEANINGS) as ConditionKind[];
