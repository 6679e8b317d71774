import type { ConditionKind } from "../format/v1/types.js";

export const CONDITION_MEANINGS: Record<ConditionKind, string> = {
  literal: "constants written in the certificate are fixed, not trained",
  frozen: "values held fixed were chosen without seeing the examples",
  range: "inputs or weights stay within a declared range",
  partial: "where an operation is undefined, as in 1/0, it gives a fixed value",
  "fixed-point": "a fixed point exists and is unique",
  loss: "the loss is the signer's own, and may not measure what you care about",
};
