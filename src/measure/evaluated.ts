import type { Phrase } from "../../checker/base/index.js";
import type { Evidence } from "../../checker/format/index.js";
import type { Summary, TestSummary } from "../../checker/verdict/index.js";

/** A measurement with its guarantees, as `evaluate` gives it. */
export interface Evaluated
  extends Omit<TestSummary, "data" | "checked" | "predictions">,
    Pick<Summary, "task" | "output" | "scale" | "delta">,
    Pick<Evidence, "runtime" | "reading"> {
  /** `zero-one`, or a regression's standard loss. */
  lossName: string;
  data: readonly { name: string }[];
  predictions?: { data: readonly { name: string }[]; rerun: string };
  notes: readonly Phrase[];
}
