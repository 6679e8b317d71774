/** Works out which files the user means, from the folder or the one file that was named. */

import { join } from "node:path";
import { phrase } from "../../../../checker/base/index.js";
import { refuse } from "../../../base/errors.js";
import { isRecord } from "../../../base/json.js";
import { Folder, type Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import type { Entry } from "../../../model/importer.js";
import { option } from "../../../options/table.js";
import { isSafetensors } from "../../../weights/safetensors.js";
import { findWeights, readIndex, readNamed, type WeightFiles } from "./weight-files.js";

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
}

type Kind = "folder" | "safetensors" | "index" | "adapter config" | "config";

/** What was named, or undefined if it is not of this format. */
export function kindOf(entry: Entry): Kind | undefined {
  const isOurs = (name: string): boolean => name === CONFIG || name === ADAPTER_CONFIG || name.endsWith(".safetensors");
  if (!entry.file) return entry.folder!.list().some(isOurs) ? "folder" : undefined;
  if (isSafetensors(entry.head)) return "safetensors";
  const json = entry.json();
  if (!isRecord(json) || "tamecert" in json) return undefined;
  if ("weight_map" in json) return "index";
  if ("peft_type" in json) return "adapter config";
  return "model_type" in json || "architectures" in json ? "config" : undefined;
}

function configIn(folder: Folder): Source {
  if (folder.list().includes(CONFIG)) return folder.open(CONFIG);
  const message = `${quoted(folder.path)} has no ${CONFIG}, and weights alone don't say what they compute. Put the model's ${CONFIG} there.`;
  return refuse("unreadable", message, CONFIG);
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
  const model = {
    folder: baseFolder,
    config: configIn(baseFolder),
    weights: findWeights(baseFolder, "model") ?? refuseWeightless(baseFolder, "the base model's weights"),
  };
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
  const named = file && (kind === "index" ? readIndex(folder, file) : readNamed(folder, file));
  const isAdapter = named?.tensors.some(({ name }) => name.includes(".lora_")) ?? true;
  if (isAdapter && folder.list().includes(ADAPTER_CONFIG)) {
    return adapterRelease(folder, folder.open(ADAPTER_CONFIG), base, named);
  }
  return { model: { folder, config: configIn(folder), weights: named ?? findWeights(folder, "model") } };
}

export function openRelease(entry: Entry, base: string | undefined): Release {
  const release = releaseOf(entry, base);
  if (base === undefined || release.adapter) return release;
  const message = phrase`${option("base")} names the base model of a LoRA adapter, and this model has no ${ADAPTER_CONFIG}.`;
  return refuse("usage", message, option("base"));
}

/** The certificate's subjects, the main one first. */
export function filesOf({ model, adapter }: Release): Source[] {
  return [adapter ?? [], model].flat().flatMap(({ config, weights }) => [config, ...(weights?.sources ?? [])]);
}
