import type { LoadedModel } from "../model/importer.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { loadOnBase } from "./base.js";
import { type Stage, stage } from "./stage.js";
import { withTrials } from "./trials.js";

export const inspect = (path: string, options: ImportOptions): Stage<LoadedModel> =>
  stage(options, () => withTrials(requestOf(options), (request) => loadOnBase(path, request, true)));
