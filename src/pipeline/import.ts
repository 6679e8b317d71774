import * as TE from "fp-ts/lib/TaskEither.js";
import type { Sources } from "../../checker/format/index.js";
import type { Source } from "../base/source.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { loadOnBase, type OnBase } from "./base.js";
import { localise } from "./hub.js";
import { type Stage, stage } from "./stage.js";

export interface Origin {
  model: string | Uint8Array;
  options: ImportOptions;
  sources?: Sources;
}

export interface ImportedModel extends OnBase {
  /** What it was imported from, so that it can also be run. */
  origin: Origin;
}

/** A path, a file's bytes, or a model that was imported before. */
export type GivenModel = string | Uint8Array | ImportedModel;

export const originOf = (model: GivenModel, options: ImportOptions): Origin =>
  typeof model === "string" || model instanceof Uint8Array ? { model, options } : model.origin;

/** `onOpen` is called with the file that the user named, before it is read. */
export function importModel(
  model: GivenModel,
  options: ImportOptions,
  onOpen?: (file: Source) => void,
): Stage<ImportedModel> {
  if (typeof model !== "string" && !(model instanceof Uint8Array)) return stage(options, () => model);
  return TE.flatMap(localise(model, options), ({ notes, ...origin }) =>
    stage(options, () => {
      const loaded = loadOnBase(origin.model, requestOf(origin.options), true, { name: options.name, onOpen });
      for (const note of notes) loaded.draft.notes.add(note);
      return { ...loaded, origin };
    }),
  );
}
