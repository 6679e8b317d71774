import { join } from "node:path";
import { phrase } from "../../checker/base/index.js";
import { Refusal, refuse } from "../base/errors.js";
import { isRecord } from "../base/json.js";
import type { Folder, Source } from "../base/source.js";
import { quoted, suggestion } from "../base/wording.js";
import type { Entry, Imported, Importer, LoadedModel } from "../model/importer.js";
import type { UnwordedEntry } from "../model/ledger.js";
import type { Request } from "../model/request.js";
import { option } from "../options/table.js";
import { nodesOf } from "../program/node.js";
import { openEntry } from "./entry.js";
import { UNOPENED } from "./foreign.js";
import { importers } from "./formats.js";

/** To the importer an unknown file is unreadable. To a runtime it is a model that can't be run. */
type UnknownCode = "unreadable" | "unsupported";

function refuseFolder(folder: Folder, code: UnknownCode): never {
  const names = folder.list();
  const file = names.find((name) => /\.(onnx|gguf)$/.test(name)) ?? "FILE";
  const wayOut = names.includes("snapshots")
    ? `In a Hugging Face cache, name one revision: ${quoted(join(folder.path, "snapshots", "REVISION"))}`
    : `For any other format, name the model's file, as in ${quoted(join(folder.path, file))}`;
  const message = phrase`${quoted(folder.path)} is a folder with no config.json, so it is not a Hugging Face model. ${wayOut}. ${UNOPENED}`;
  return refuse(code, message, folder.path);
}

export function refuseUnknown(entry: Entry, code: UnknownCode = "unreadable"): never {
  const { name } = entry.file ?? refuseFolder(entry.folder!, code);
  const json = entry.json();
  if (isRecord(json) && ("statement" in json || "payloadType" in json)) {
    refuse("usage", `${quoted(name)} is a certificate, not a model. To check it, use \`tamecert verify\`.`, name);
  }
  const formats =
    "ONNX, Hugging Face folders with a config.json, GGUF, XGBoost JSON or UBJSON, LightGBM text, and architecture files";
  return refuse(
    code,
    phrase`${quoted(name)} is not a model in a format that tamecert reads: ${formats}. ${UNOPENED}`,
    name,
  );
}

function demandGlobsUsed({ draft }: Imported, ledger: readonly UnwordedEntry[]): void {
  const idle = draft.globs.filter((glob) => !glob.isUsed);
  if (idle.length === 0) return;
  const inputs = draft.builder.inputs.flatMap(({ operation }) => (operation.op === "input" ? [operation.name] : []));
  const names = [...inputs, ...ledger.map((entry) => entry.name)];
  throw new Refusal(
    idle.map(({ option: name, pattern }) => ({
      code: "usage",
      message: phrase`${option(name)} ${quoted(pattern)} matches nothing that it can apply to.${suggestion(pattern, names)} \`tamecert inspect\` lists the names.`,
      at: pattern,
    })),
  );
}

function importWith(importer: Importer, entry: Entry, request: Request): LoadedModel {
  const imported = importer.read(entry, request);
  const { builder, dimensions } = imported.draft;
  const outputs = imported.outputs.map(({ name, tensor }) => ({ name, node: tensor.node }));
  const program = { inputs: [...builder.inputs], outputs, definitions: builder.definitions };
  const ledger = imported.draft.ledger.entries(new Set(nodesOf(program)));
  dimensions.demandKnown();
  demandGlobsUsed(imported, ledger);
  const options = { ...request.options, dims: Object.fromEntries(dimensions.pinned) };
  const record = { format: importer.format, version: importer.version, weights: imported.weights, options };
  return { ...imported, program, ledger, record };
}

export const NO_OPTIONS: Request["options"] = { dims: {}, frozen: [], trainable: [], ranges: [] };

export interface Opening {
  /** The subject's name for a model given as bytes. */
  name?: string;
  /** Called with the named file before it is read, so that hashing can begin. */
  onOpen?: (file: Source) => void;
}

/** Reads a model from a path or from bytes, telling its format by content. Throws a Refusal. */
export function loadModel(
  model: string | Uint8Array,
  request: Request = { options: NO_OPTIONS },
  { name, onOpen }: Opening = {},
): LoadedModel {
  const entry = openEntry(model, name);
  if (entry.file) onOpen?.(entry.file);
  const importer = importers.find((candidate) => candidate.matches(entry)) ?? refuseUnknown(entry);
  if (request.base !== undefined && !importer.takesBase) {
    refuse(
      "usage",
      phrase`${option("base")} names the base model of a LoRA adapter, and this model is not an adapter.`,
      option("base"),
    );
  }
  return importWith(importer, entry, request);
}
