/** Finds the saved model in one of XGBoost's files, and turns away the files that hold none. */
import { refuse } from "../../../base/errors.js";
import { isRecord, readText } from "../../../base/json.js";
import { quoted } from "../../../base/wording.js";
import type { Entry } from "../../../model/importer.js";
import { damaged } from "../forest.js";
import { parseUbjson } from "../ubjson.js";

const MOST_BYTES = 500 * 2 ** 20;
const SAVE_IT = 'Save the booster with save_model("model.json").';

const latin1 = (head: Uint8Array): string => Buffer.from(head).toString("latin1");
const isUbjson = (head: Uint8Array): boolean => /^\{[iUIlL].{1,8}(learner|version|Config|Model)/s.test(latin1(head));

/** The old format has a header of 136 bytes, and then the objective's name after its length. */
const isOldBinary = (head: Uint8Array): boolean =>
  /^(binf|CONFIG-offset:|.{144}(reg|binary|multi|rank|count|survival):[a-z]+.{8}(gb|dart))/s.test(latin1(head));

function isDump(entry: Entry): boolean {
  if (/^(booster\[0\]:\s*)?0:(\[|leaf=)/.test(latin1(entry.head))) return true;
  const json = entry.json();
  const root = Array.isArray(json) ? json[0] : json;
  return isRecord(root) ? "nodeid" in root : typeof root === "string" && root.includes('"nodeid"');
}

export function isXgboost(entry: Entry): boolean {
  if (!entry.file) return false;
  if (isUbjson(entry.head) || isOldBinary(entry.head) || isDump(entry)) return true;
  const document = entry.json();
  return isRecord(document) && ("learner" in document || (isRecord(document.Model) && "learner" in document.Model));
}

/** XGBoost leaves a \u escape as it stands, so to it such a key is another key. */
const ESCAPED_KEY = /"\w*(\\u00[3-7][\da-f]\w*)+"\s*:/i;

function parsed(entry: Entry): unknown {
  const { name, size } = entry.file!;
  if (isOldBinary(entry.head)) {
    const message = `${quoted(name)} is in XGBoost's old binary format, which is not read. Load it with XGBoost 3.0 or earlier. ${SAVE_IT}`;
    refuse("unsupported", message, name);
  }
  if (isDump(entry)) {
    const message = `${quoted(name)} is an XGBoost tree dump, not a saved model: it has no objective, base score or feature count. ${SAVE_IT}`;
    refuse("unsupported", message, name);
  }
  if (!isUbjson(entry.head)) {
    const text = readText(entry.file!);
    if (text.includes("\\u00") && ESCAPED_KEY.test(text)) damaged(name, "a key is spelled with an escape");
    return entry.json();
  }
  if (size > MOST_BYTES) refuse("limit", `${quoted(name)} is UBJSON of over 500 MiB, which is too much to read.`, name);
  return parseUbjson(entry.file!.read(0, size), name);
}

const objectiveIn = (part: unknown): unknown =>
  ["learner", "objective", "name"].reduce((value, key) => (isRecord(value) ? value[key] : undefined), part);

/** A checkpoint keeps the model under `Model`, beside a training configuration that is applied on top of it. */
export function documentOf(entry: Entry): unknown {
  const { name } = entry.file!;
  const document = parsed(entry);
  if (!isRecord(document)) return document;
  if (isRecord(document.learner) && "learner_train_param" in document.learner)
    refuse("unsupported", `${quoted(name)} is an XGBoost training configuration, and holds no model. ${SAVE_IT}`, name);
  if (!("Model" in document)) return document;
  if ("learner" in document)
    damaged(name, 'it holds two models: "learner", which load_model reads, and "Model", which unpickling reads');
  const configured = objectiveIn(document.Config);
  if (configured !== undefined && configured !== objectiveIn(document.Model))
    damaged(name, "its model and its configuration have different objectives");
  return document.Model;
}
