/** Which of a repository's files a model needs. */
import { posix } from "node:path";
import { isCompanion, isLoadable } from "../../checker/files/index.js";
import { refuse } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import { listed, quoted } from "../base/wording.js";
import { SETTINGS_FILES } from "../model/settings-files.js";
import { type HubName, showHubName } from "./name.js";

export interface Selection {
  /** By the name that each has beside the model, its path in the repository. */
  files: Map<string, string>;
  /** The file to open, if it is not the folder. */
  main?: string;
  /** Weights or code that are left out, and that some loader might take in place of these. */
  others: string[];
}

const within = (paths: readonly string[], folder: string): Map<string, string> => {
  const prefix = folder === "" || folder === "." ? "" : `${folder}/`;
  return new Map(paths.filter((path) => path.startsWith(prefix)).map((path) => [path.slice(prefix.length), path]));
};

const USUAL_WEIGHTS = /^(adapter_)?model\.safetensors(\.index\.json)?$/;
const ANY_WEIGHTS = /^[^/]*\.safetensors(\.index(\.[\w-]+)?\.json)?$/;
const INDEX = /\.safetensors\.index(\.[\w-]+)?\.json$/;
const SHARD = /-\d+-of-\d+(\.\w+)?\.safetensors$/;
/** sentence-transformers keeps each step after the encoder in a folder such as 1_Pooling. */
const MODULE = /^\d+_[^/]+\//;
const SINGLE_FILES = /\.(onnx|gguf|ubj)$/i;

function refuseFolder(name: HubName, names: readonly string[]): never {
  const single = names.filter((each) => SINGLE_FILES.test(each));
  const [shown, first] = [showHubName(name), single[0]];
  if (first) {
    const example = showHubName({ ...name, path: posix.join(name.path, first) });
    refuse(
      "usage",
      `${quoted(shown)} has no safetensors, and holds ${listed(single.map(quoted), 12)}. Name the one that you ship, as in ${quoted(example)}.`,
      shown,
    );
  }
  if (names.length === 0) refuse("unreadable", `${quoted(shown)} names no file or folder of the repository.`, shown);
  const wayOut =
    "Pickles are never opened: load the model where you trust it, and save it with save_pretrained. Or name one file after a slash";
  return refuse(
    "unsupported",
    `${quoted(shown)} has no safetensors, ONNX or GGUF file. It holds ${listed(names.map(quoted))}. ${wayOut}.`,
    shown,
  );
}

/** Gives the JSON in one of the repository's files. */
type Read = (path: string) => Promise<unknown>;

/** An index names its shards, whatever they are called. A repository may also hold those of an earlier save. */
async function shardsOf(index: string, beside: Map<string, string>, read: Read): Promise<string[]> {
  const json = await read(beside.get(index)!);
  const named = isRecord(json) && isRecord(json.weight_map) ? Object.values(json.weight_map) : [];
  const shards = [...new Set(named.map((shard) => posix.join(posix.dirname(index), String(shard))))];
  const lost = shards.find((shard) => !beside.has(shard));
  if (lost)
    refuse(
      "unreadable",
      `${quoted(index)} names ${quoted(lost)}, which is not beside it on the hub. Try another revision.`,
      index,
    );
  return shards;
}

async function selectFolder(name: HubName, paths: readonly string[], read: Read): Promise<Selection> {
  const all = within(paths, name.path);
  const names = [...all.keys()];
  const weights =
    [USUAL_WEIGHTS, ANY_WEIGHTS].find((pattern) => names.some((each) => pattern.test(each))) ??
    refuseFolder(name, names);
  const config = all.has("config.json") ? await read(all.get("config.json")!) : undefined;
  const stated = isRecord(config) ? config.transformers_weights : undefined;
  const isNamed = (each: string): boolean => {
    const inner = each.replace(MODULE, "").replace(/^additional_chat_templates\//, "");
    return (
      !inner.includes("/") &&
      (isCompanion(inner) || inner === "adapter_config.json" || inner === stated || weights.test(inner))
    );
  };
  const needed = new Set(names.filter(isNamed));
  for (const index of [...needed].filter((each) => INDEX.test(each)))
    for (const shard of await shardsOf(index, all, read)) needed.add(shard);
  return {
    files: new Map([...all].filter(([each]) => needed.has(each))),
    others: names.filter((each) => isLoadable(each) && !needed.has(each) && !each.includes("/")),
  };
}

async function selectFile(path: string, paths: readonly string[], read: Read): Promise<Selection> {
  const main = posix.basename(path);
  const beside = within(paths, posix.dirname(path));
  const split = /^(.*-)\d+(-of-\d+\.gguf)$/.exec(main);
  const isPart = (each: string): boolean =>
    each === main ||
    each.startsWith(`${main}.data`) ||
    each.startsWith(`${main}_data`) ||
    (split !== null && each.startsWith(split[1]!) && each.endsWith(split[2]!));
  const files = new Map([...beside].filter(([each]) => isPart(each)));
  // An export often lies in onnx/, and its tokenizer at the top.
  for (const each of main.endsWith(".onnx") ? SETTINGS_FILES : []) {
    const found = beside.get(each) ?? (paths.includes(each) ? each : undefined);
    if (found) files.set(each, found);
  }
  // A shard stands for all of its index.
  for (const index of [...beside.keys()].filter((each) => INDEX.test(each) && !each.includes("/"))) {
    const shards = index === main || SHARD.test(main) ? await shardsOf(index, beside, read) : [];
    if (index === main || shards.includes(main))
      for (const each of [index, ...shards]) files.set(each, beside.get(each)!);
  }
  if (ANY_WEIGHTS.test(main) && beside.has("config.json")) {
    for (const [each, found] of beside) if (!each.includes("/") && isCompanion(each)) files.set(each, found);
  }
  return { files, main, others: [] };
}

export const select = (name: HubName, paths: readonly string[], read: Read): Promise<Selection> =>
  paths.includes(name.path) ? selectFile(name.path, paths, read) : selectFolder(name, paths, read);
