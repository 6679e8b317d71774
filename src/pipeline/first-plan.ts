import * as TE from "fp-ts/lib/TaskEither.js";
import { phrase } from "../../checker/base/index.js";
import type { PlanFile } from "../../checker/format/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { openData } from "../data/index.js";
import { draftPlan } from "../measure/draft-plan.js";
import type { FirstPlanOptions } from "../options/calls.js";
import { option } from "../options/table.js";
import { openRunner } from "../runtime/index.js";
import type { Runner } from "../runtime/types.js";
import { localise } from "./hub.js";
import { type Stage, stage } from "./stage.js";
import { unopenedFiles } from "./unopened.js";

function runnerIfAny(model: string, base: string | undefined): Runner | undefined {
  try {
    return openRunner(model, { base });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    unopenedFiles(model);
    return undefined;
  }
}

/** A first plan to edit. No row is scored, so looking at it spends nothing of the test set. */
export const firstPlan = (given: string, givenOptions: FirstPlanOptions): Stage<PlanFile> =>
  TE.flatMap(localise(given, givenOptions), ({ model, options }) =>
    stage(options, async () => {
      const path = options.data ?? refuse("usage", phrase`Give the rows with ${option("data")}.`, option("data"));
      const data = await openData(path, options);
      return draftPlan(data, data.log ? undefined : runnerIfAny(model, options.base), options);
    }),
  );
