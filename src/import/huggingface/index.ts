/** Hugging Face folders: a config.json, safetensors, and perhaps a LoRA adapter (docs/huggingface.md). */

import * as t from "io-ts";
import { isFolderConfig } from "../../../checker/files/index.js";
import type { Source } from "../../base/source.js";
import { quoted } from "../../base/wording.js";
import { Draft } from "../../model/draft.js";
import type { Entry, Imported, Importer } from "../../model/importer.js";
import type { Request } from "../../model/request.js";
import { NetworkInputs } from "../../networks/blocks/inputs.js";
import { Module } from "../../networks/blocks/module.js";
import { Config } from "../../networks/config.js";
import { isOff, reviewKeys } from "../../networks/config-keys.js";
import { familyOf, headKindOf, TO_ONNX } from "../../networks/families/index.js";
import type { Family, HeadKind } from "../../networks/family.js";
import { openEntry } from "../entry.js";
import { readFields } from "./files/fields.js";
import { kindOf, openRelease, type Release } from "./files/release.js";
import { noteOnUnlisted, subjectsOf } from "./files/subjects.js";
import { AdapterConfig } from "./weights/adapter-config.js";
import { openWeights } from "./weights/index.js";

function readConfig(source: Source): { family: Family; config: Config } {
  const fields = readFields(source);
  const family = familyOf(new Config(source.name, fields));
  const config = new Config(source.name, fields, family);
  const quantisation = config.fieldsOf("quantization_config");
  if (!isOff(quantisation)) {
    const method = typeof quantisation.quant_method === "string" ? ` by ${quoted(quantisation.quant_method)}` : "";
    const complaint = `says that the weights are quantised${method}, and packed weights are not read. Certify the unquantised model.`;
    config.refuse("quantization_config", complaint);
  }
  return { family, config };
}

/** An adapter's task or class comes before its base's own. */
function headOf(family: Family, config: Config, adapter: AdapterConfig | undefined): HeadKind {
  const classes = config.optional("architectures", t.array(t.string));
  const className = adapter?.baseClass ?? classes?.[0];
  const kind = adapter?.head ?? (className === undefined ? "bare" : headKindOf(family, className));
  if (kind && family.heads[kind]) return kind;
  const complaint = adapter?.head
    ? "has no head for the adapter's task_type."
    : `names ${quoted(className!)}, which is not a supported class of this model_type.`;
  return config.refuse("architectures", `${complaint} ${TO_ONNX}`);
}

function notesOn({ model, adapter }: Release, config: Config): string[] {
  const type = quoted(config.get("model_type", t.string));
  const isClassless = !adapter && !config.optional("architectures", t.UnknownArray)?.length;
  const wayOut = model.folder ? "The folder holds none." : "Name the model's folder to bind them.";
  return [
    !model.weights && `Only the architecture is certified: no weights are bound. ${wayOut}`,
    isClassless && `The config names no class in "architectures", so the model is read with no head.`,
    !isOff(config.fieldsOf("auto_map")) &&
      `The config names remote code (auto_map), which is not read. The certificate is for transformers' own ${type} model.`,
  ].filter((note) => note !== false);
}

function read(entry: Entry, request: Request): Imported {
  const release = openRelease(entry, request.base);
  const { family, config } = readConfig(release.model.config);
  const adapter = release.adapter && new AdapterConfig(release.adapter.config, config.get("model_type", t.string));
  const kind = headOf(family, config, adapter);
  const draft = new Draft(request);
  const weights = openWeights(draft, { release, family, config, kind, adapter });
  const [inputs, root] = [new NetworkInputs(draft), new Module(weights)];
  const model = { family, config, inputs, root, body: kind === "bare" ? root : root.at(family.prefix) };
  const encoded = family.encode(model);
  const { outputs, declared } = family.heads[kind]!(model, encoded);
  const ignored = reviewKeys(config, { ignored: family.ignored, isCausal: encoded.isCausal });
  weights.close();

  const files = subjectsOf({ ...release, modules: undefined });
  const notes = [
    ...notesOn(release, config),
    adapter?.noteOnBase(release.model.folder!),
    ignored,
    noteOnUnlisted(release, files),
  ];
  for (const note of notes) if (note) draft.notes.add(note);
  const prepare: Imported["prepare"] = (feeds) => inputs.prepare(feeds);
  return { draft, outputs, declared, files, weights: release.model.weights !== undefined, prepare };
}

/** The subjects of a folder of any family, the main file first. `base` is an adapter's base. Throws a Refusal. */
export const releaseFiles = (path: string, base?: string): Source[] => subjectsOf(openRelease(openEntry(path), base));

export const huggingface: Importer = {
  format: "huggingface",
  version: "2",
  matches: (entry) => kindOf(entry) !== undefined,
  read,
  takesBase: true,
  // A folder may hold several variants beside one config, so a checkpoint is named by its weights.
  entryAmong: ([main, weights]) => (isFolderConfig(main!.name) ? weights?.name : undefined),
};
