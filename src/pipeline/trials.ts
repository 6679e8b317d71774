import { Refusal } from "../base/errors.js";
import { UnpinnedDimensions } from "../model/dimensions.js";
import type { LoadedModel } from "../model/importer.js";
import type { Request } from "../model/request.js";

/** Lengths that suit most sequences and images. */
const TRIAL_LENGTHS = [8, 1, 64, 224, 512];

/** Where only a model's tensors or names are wanted, lengths are tried for any that nothing pins. */
export function withTrials<T extends LoadedModel>(request: Request, load: (request: Request) => T): T {
  const failures: Refusal[] = [];
  for (const trialLength of [undefined, ...TRIAL_LENGTHS]) {
    try {
      return load({ ...request, trialLength });
    } catch (error) {
      if (!(error instanceof (trialLength === undefined ? UnpinnedDimensions : Refusal))) throw error;
      failures.push(error);
    }
  }
  throw new Refusal([...failures[0]!.problems, ...failures[1]!.problems]);
}
