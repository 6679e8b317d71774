import { basename, dirname } from "node:path";
import { peekText, readJson } from "../base/json.js";
import { bytesSource, Folder, fileSource, isFolderAt, type Source } from "../base/source.js";
import type { Entry } from "../model/importer.js";
import { refuseForeign } from "./foreign.js";

const HEAD_BYTES = 4096;

/** UBJSON starts with a brace too, but has a type letter where JSON has a quote. */
const JSON_START = /^\s*(\{\s*(["'}/]|\w+\s*:|$)|\[)/;

/** A safetensors file starts with its header's length, whose low bytes may look like anything. */
const startsWithLength = (head: Uint8Array): boolean =>
  head.length > 8 && head.subarray(4, 8).every((byte) => byte === 0);

function fileEntry(file: Source, folder?: Folder): Entry {
  refuseForeign(file);
  const head = file.read(0, Math.min(file.size, HEAD_BYTES));
  const isJson = !startsWithLength(head) && JSON_START.test(peekText(head));
  let parsed: unknown;
  const json = (): unknown => {
    if (isJson) parsed ??= readJson(file);
    return parsed;
  };
  return { file, folder, head, json };
}

/** `name` is the subject's name for a model given as bytes. */
export function openEntry(model: string | Uint8Array, name = "model"): Entry {
  if (typeof model !== "string") return fileEntry(bytesSource(model, name));
  if (isFolderAt(model)) return { folder: new Folder(model), head: new Uint8Array(), json: () => undefined };
  return fileEntry(fileSource(model, basename(model)), new Folder(dirname(model)));
}
