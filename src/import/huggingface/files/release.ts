/** Works out which files the user means, from the folder or the one file that was named. */

import { realpathSync } from "node:fs";
import { join } from "node:path";
import { phrase } from "../../../../checker/base/index.js";
import { refuse } from "../../../base/errors.js";
import { isRecord } from "../../../base/json.js";
import { Folder, type Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import type { Entry } from "../../../model/importer.js";
import { option } from "../../../options/table.js";
import { isSafetensors } from "../../../weights/safetensors.js";
import { readFields } from "./fields.js";
import { MODULES, type Modules, readModules } from "./modules.js";
import { findWeights, readIndex, readNamed, readWeights, type WeightFiles } from "./weight-files.js";

const CONFIG = "config.json";
const ADAPTER_CONFIG = "adapter_config.json";

/** A model's or an adapter's files. */
export interface Part {
  config: Source;
  weights?: WeightFiles;
  /** Absent for a config that was named alone. */
  folder?: Folder;
}

export interface Release {
  model: Part;
  adapter?: Required<Part>;
  /** Absent where one file of weights was named, which stands for the transformer alone. */
  modules?: Modules;
}

type Kind = "folder" | "safetensors" | "index" | "adapter config" | "config" | "modules";

/** What was named, or undefined if it is not of this format. */
export function kindOf(entry: Entry): Kind | undefined {
  const isOurs = (name: string): boolean => name === CONFIG || name === ADAPTER_CONFIG || name.endsWith(".safetensors");
  if (!entry.file) return entry.folder!.list().some(isOurs) ? "folder" : undefined;
  if (isSafetensors(entry.head)) return "safetensors";
  const json = entry.json();
  if (Array.isArray(json) && entry.file.name === MODULES) return "modules";
  if (!isRecord(json) || "tamecert" in json) return undefined;
  if ("weight_map" in json) return "index";
  if ("peft_type" in json) return "adapter config";
  return ["model_type", "architectures", "pretrained_cfg"].some((key) => key in json) ? "config" : undefined;
}

function configIn(folder: Folder): Source {
  if (folder.list().includes(CONFIG)) return folder.open(CONFIG);
  const message = [
    `${quoted(folder.path)} has no ${CONFIG}, and weights alone don't say what they compute.`,
    `For a transformers or timm model, put the ${CONFIG} of the model that it was trained from there; for a LoRA adapter, its ${ADAPTER_CONFIG}.`,
    'For a module of your own, load the weights into it, call torch.onnx.export(model.eval(), (example,), "model.onnx"), and certify that file.',
  ].join(" ");
  return refuse("unreadable", message, CONFIG);
}

/** The file that a config tells transformers to load in place of the usual one. */
function redirectOf(config: Source): string | undefined {
  const name = readFields(config).transformers_weights ?? undefined;
  if (name === undefined || (typeof name === "string" && /^[^/\\]+\.safetensors(\.index\.json)?$/.test(name)))
    return name;
  const message = `${quoted(config.name)}: transformers_weights must name a safetensors file or index beside the config. Move the weights there.`;
  return refuse("unsupported", message, "transformers_weights");
}

function modelIn(folder: Folder, named?: WeightFiles): Part {
  const config = configIn(folder);
  const redirect = redirectOf(config);
  if (redirect === undefined) return { folder, config, weights: named ?? findWeights(folder, "model") };
  const weights = readWeights(folder, folder.open(redirect));
  if (!named || named.sources[0]!.name === weights.sources[0]!.name) return { folder, config, weights };
  const message = `${quoted(config.name)} sets transformers_weights to ${quoted(redirect)}, so transformers never loads ${quoted(named.sources[0]!.name)}. Name the folder, or remove that key.`;
  return refuse("unsupported", message, "transformers_weights");
}

function baseFolderOf(folder: Folder, given: string | undefined): Folder {
  if (given !== undefined) return new Folder(given, "base/");
  const names = folder.list();
  if (names.includes("base")) return new Folder(join(folder.path, "base"), "base/");
  if (names.includes(CONFIG) && names.some((name) => name.startsWith("model"))) return folder;
  const message = phrase`This is an adapter, which computes nothing without the base model that its ${ADAPTER_CONFIG} names. Give that model's folder with ${option("base")}.`;
  return refuse("usage", message, option("base"));
}

function refuseWeightless(folder: Folder, what: string): never {
  const message = `${quoted(folder.path)} has no safetensors, and the certificate must bind ${what}. Download them too.`;
  return refuse("unreadable", message, folder.path);
}

function adapterRelease(folder: Folder, config: Source, base: string | undefined, named?: WeightFiles): Release {
  const weights = named ?? findWeights(folder, "adapter_model") ?? refuseWeightless(folder, "the adapter's weights");
  const baseFolder = baseFolderOf(folder, base);
  const model = modelIn(baseFolder);
  if (!model.weights) refuseWeightless(baseFolder, "the base model's weights");
  const isApart = realpathSync(baseFolder.path) !== realpathSync(folder.path);
  if (isApart && folder.list().includes(CONFIG) && redirectOf(folder.open(CONFIG)) !== undefined) {
    const message = `The ${CONFIG} beside the adapter sets transformers_weights, so transformers would load those weights in place of the base's. Remove it.`;
    refuse("unsupported", message, "transformers_weights");
  }
  return { model, adapter: { folder, config, weights } };
}

function releaseOf(entry: Entry, base: string | undefined): Release {
  const { file, folder } = entry;
  const kind = kindOf(entry);
  if (kind === "config") return { model: { config: file! } };
  if (!folder) {
    refuse("usage", "Hugging Face weights need the files beside them. Give the folder's path in place of bytes.");
  }
  if (kind === "adapter config") return adapterRelease(folder, file!, base);
  const read = kind === "index" ? readIndex : readNamed;
  const named = file && kind !== "modules" ? read(folder, file) : undefined;
  const isAdapter = named?.tensors.some(({ name }) => name.includes(".lora_")) ?? kind !== "modules";
  if (isAdapter && folder.list().includes(ADAPTER_CONFIG)) {
    return adapterRelease(folder, folder.open(ADAPTER_CONFIG), base, named);
  }
  const model = modelIn(folder, named);
  return { model, modules: model.weights && !named ? readModules(folder) : undefined };
}

export function openRelease(entry: Entry, base: string | undefined): Release {
  const release = releaseOf(entry, base);
  if (base === undefined || release.adapter) return release;
  const message = phrase`${option("base")} names the base model of a LoRA adapter, and this model has no ${ADAPTER_CONFIG}.`;
  return refuse("usage", message, option("base"));
}
