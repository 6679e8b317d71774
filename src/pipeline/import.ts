import type { Source } from "../base/source.js";
import { requestOf } from "../model/request.js";
import type { ImportOptions } from "../options/calls.js";
import { loadOnBase, type OnBase } from "./base.js";
import { type Stage, stage } from "./stage.js";

export interface Origin {
  model: string | Uint8Array;
  options: ImportOptions;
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
  return stage(options, () => {
    if (typeof model !== "string" && !(model instanceof Uint8Array)) return model;
    return {
      ...loadOnBase(model, requestOf(options), true, { name: options.name, onOpen }),
      origin: { model, options },
    };
  });
}
