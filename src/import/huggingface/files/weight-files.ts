/** Finds the files that hold a model's weights, as transformers and PEFT do, and reads their headers. */
import { posix } from "node:path";
import * as t from "io-ts";
import { decode } from "../../../base/codecs.js";
import { refuse } from "../../../base/errors.js";
import { isRecord, readJson } from "../../../base/json.js";
import type { Folder, Source } from "../../../base/source.js";
import { listed, quoted } from "../../../base/wording.js";
import { type FileTensor, readSafetensors } from "../../../weights/safetensors.js";
import { refuseForeign } from "../../foreign.js";

export interface WeightFiles {
  /** One safetensors file, or an index and its shards. */
  sources: Source[];
  tensors: FileTensor[];
  /** The type to load them in, if an index names one. */
  dtype?: unknown;
}

/** The start of the usual file names. */
export type Stem = "model" | "adapter_model";

const INDEX = /\.safetensors\.index(\.[\w-]+)?\.json$/;
/** A variant's name stands before the shard's number, or in older versions after it. */
const SHARD = /(\.[\w-]+?)?-\d+-of-\d+(\.\w+)?\.safetensors$/;
const Index = t.type({ weight_map: t.record(t.string, t.string), metadata: t.unknown });

function tensorsIn(source: Source): FileTensor[] {
  refuseForeign(source);
  return readSafetensors(source);
}

const oneFile = (source: Source): WeightFiles => ({ sources: [source], tensors: tensorsIn(source) });

export function readIndex(folder: Folder, index: Source): WeightFiles {
  refuseForeign(index);
  const { weight_map: map, metadata } = decode(Index, readJson(index), { what: quoted(index.name) });
  const homes = Object.entries(map).map(([name, file]) => ({ name, file: posix.normalize(file) }));
  const files = [...new Set(homes.map(({ file }) => file))].sort();
  const shards = new Map(files.map((file) => [file, folder.open(file)]));
  const tensors = [...shards.values()].flatMap(tensorsIn);
  const found = new Set(tensors.map(({ name, source }) => `${source.name}\0${name}`));
  const lost = homes.find(({ name, file }) => !found.has(`${shards.get(file)!.name}\0${name}`));
  if (lost) {
    const message = `${quoted(index.name)} puts ${quoted(lost.name)} in ${quoted(lost.file)}, where it is missing. Download or save the model again.`;
    refuse("unreadable", message, lost.name);
  }
  return { sources: [index, ...shards.values()], tensors, dtype: isRecord(metadata) ? metadata.dtype : undefined };
}

/** The weights that a safetensors file stands for: a shard stands for all of its index. */
export function readNamed(folder: Folder, file: Source): WeightFiles {
  if (!SHARD.test(file.name)) return oneFile(file);
  const spellings = [".safetensors.index$1$2.json", "$1.safetensors.index$2.json"];
  const names = spellings.map((spelling) => posix.basename(file.name).replace(SHARD, spelling));
  const index = names.find((name) => folder.list().includes(name));
  if (index) return readIndex(folder, folder.open(index));
  const message = `${quoted(file.name)} is one shard, and its index ${quoted(names[0]!)} is missing.`;
  return refuse("unreadable", message, names[0]);
}

export const readWeights = (folder: Folder, file: Source): WeightFiles =>
  INDEX.test(file.name) ? readIndex(folder, file) : readNamed(folder, file);

const CONVERT: Readonly<Record<Stem, string>> = {
  model: 'Where you trust it, load the model in transformers and call save_pretrained("NEW_FOLDER")',
  adapter_model: 'Where you trust it, load the adapter in PEFT and call save_pretrained("NEW_FOLDER")',
};

/** A folder whose weights can't be read must not pass for one that has none. */
function refuseOtherWeights(names: readonly string[], stem: Stem): void {
  const pickle = names.find((name) => /\.(bin|pt|pth|ckpt|pkl)$/.test(name) && name !== "training_args.bin");
  if (pickle) {
    const message = `The weights are only in ${quoted(pickle)}, a pickle. Pickles can run code, so they are never opened. ${CONVERT[stem]}, which converts it to safetensors.`;
    refuse("unsupported", message, pickle);
  }
  const other = names.find((name) => /\.(h5|keras|msgpack|gguf|ot|npz|tflite|onnx)$|^onnx$/.test(name));
  if (other) {
    const format = /(onnx|gguf)$/.exec(other)?.[0];
    const wayOut = format ? `Name the ${format.toUpperCase()} file itself` : "Convert them to safetensors";
    const message = `The folder has no safetensors, and its weights are in ${quoted(other)}. ${wayOut}, or name config.json to certify the architecture alone.`;
    refuse("unsupported", message, other);
  }
}

/** The usual names first; failing those, the one candidate that there is. Undefined if the folder has no weights at all. */
export function findWeights(folder: Folder, stem: Stem): WeightFiles | undefined {
  const names = folder.list().filter((name) => name.startsWith("adapter_") === (stem === "adapter_model"));
  const candidates = [
    names.filter((name) => name === `${stem}.safetensors`),
    names.filter((name) => name === `${stem}.safetensors.index.json`),
    names.filter((name) => INDEX.test(name) || (name.endsWith(".safetensors") && !SHARD.test(name))),
    names.filter((name) => SHARD.test(name)).slice(0, 1),
  ].find((group) => group.length > 0);
  if (!candidates) return void refuseOtherWeights(names, stem);
  if (candidates.length > 1) {
    const message = `The folder has no ${stem}.safetensors, and holds ${listed(candidates.map(quoted))}. Name the one to certify.`;
    refuse("usage", message, folder.path);
  }
  return readWeights(folder, folder.open(candidates[0]!));
}
