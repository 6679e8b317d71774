import * as TE from "fp-ts/lib/TaskEither.js";
import type { LoadedModel } from "../model/importer.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { loadOnBase } from "./base.js";
import { localise } from "./hub.js";
import { type Stage, stage } from "./stage.js";
import { withTrials } from "./trials.js";

export const inspect = (path: string, options: ImportOptions): Stage<LoadedModel> =>
  TE.flatMap(localise(path, options), (local) =>
    stage(options, () => withTrials(requestOf(local.options), (request) => loadOnBase(local.model, request, true))),
  );
