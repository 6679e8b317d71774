/** Which of a repository's files a model needs. */
import { posix } from "node:path";
import { isCompanion, isLoadable } from "../../checker/files/index.js";
import { refuse } from "../base/errors.js";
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

const USUAL_WEIGHTS = /^(adapter_)?model(-\d+-of-\d+)?\.safetensors(\.index\.json)?$/;
const ANY_WEIGHTS = /^[^/]*\.safetensors(\.index(\.\w+)?\.json)?$/;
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

function selectFolder(name: HubName, paths: readonly string[]): Selection {
  const all = within(paths, name.path);
  const names = [...all.keys()];
  const weights =
    [USUAL_WEIGHTS, ANY_WEIGHTS].find((pattern) => names.some((each) => pattern.test(each))) ??
    refuseFolder(name, names);
  const isNeeded = (each: string): boolean => {
    const inner = each.replace(MODULE, "").replace(/^additional_chat_templates\//, "");
    return !inner.includes("/") && (isCompanion(inner) || inner === "adapter_config.json" || weights.test(inner));
  };
  return {
    files: new Map([...all].filter(([each]) => isNeeded(each))),
    others: names.filter((each) => isLoadable(each) && !isNeeded(each) && !each.includes("/")),
  };
}

function selectFile(path: string, paths: readonly string[]): Selection {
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
  if (main.endsWith(".safetensors") && beside.has("config.json")) {
    for (const [each, found] of beside) if (!each.includes("/") && isCompanion(each)) files.set(each, found);
  }
  return { files, main, others: [] };
}

export const select = (name: HubName, paths: readonly string[]): Selection =>
  paths.includes(name.path) ? selectFile(name.path, paths) : selectFolder(name, paths);
