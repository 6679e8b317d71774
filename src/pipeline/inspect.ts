import { Refusal } from "../base/errors.js";
import { loadModel } from "../import/index.js";
import { UnpinnedDimensions } from "../model/dimensions.js";
import type { LoadedModel } from "../model/importer.js";
import { type Request, requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { type Stage, stage } from "./stage.js";

/** Lengths that suit most sequences and images. */
const TRIAL_LENGTHS = [8, 1, 64, 224, 512];

/** One inspects a model to learn its dimensions' names, so lengths are tried for any that nothing pins. */
function loadWithTrials(path: string, request: Request): LoadedModel {
  const failures: Refusal[] = [];
  for (const trialLength of [undefined, ...TRIAL_LENGTHS]) {
    try {
      return loadModel(path, { ...request, trialLength });
    } catch (error) {
      if (!(error instanceof (trialLength === undefined ? UnpinnedDimensions : Refusal))) throw error;
      failures.push(error);
    }
  }
  throw new Refusal([...failures[0]!.problems, ...failures[1]!.problems]);
}

export const inspect = (path: string, options: ImportOptions): Stage<LoadedModel> =>
  stage(options, () => loadWithTrials(path, requestOf(options)));
