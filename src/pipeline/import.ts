import type { Source } from "../base/source.js";
import { loadModel } from "../import/index.js";
import type { LoadedModel } from "../model/importer.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { type Stage, stage } from "./stage.js";

/** A path, a file's bytes, or a model that was imported before. */
export type GivenModel = string | Uint8Array | LoadedModel;

/** `onOpen` is called with the file that the user named, before it is read. */
export function importModel(
  model: GivenModel,
  options: ImportOptions,
  onOpen?: (file: Source) => void,
): Stage<LoadedModel> {
  const isImported = typeof model !== "string" && !(model instanceof Uint8Array);
  return stage(options, () =>
    isImported ? model : loadModel(model, requestOf(options), { name: options.name, onOpen }),
  );
}
