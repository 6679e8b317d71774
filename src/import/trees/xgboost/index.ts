/** XGBoost's saved models, in JSON or UBJSON. */
import type * as t from "io-ts";
import { decode } from "../../../base/codecs.js";
import { refuse } from "../../../base/errors.js";
import { isRecord } from "../../../base/json.js";
import type { Source } from "../../../base/source.js";
import { quoted } from "../../../base/wording.js";
import type { Draft } from "../../../model/draft.js";
import type { Entry, Imported, Importer } from "../../../model/importer.js";
import type { Request } from "../../../model/request.js";
import type { Tensor } from "../../../program/tensor.js";
import { importBooster } from "../booster.js";
import { damaged } from "../forest.js";
import { checkOutputs, listedWeight } from "../leaves.js";
import type { Rows } from "../routing.js";
import { parseUbjson } from "../ubjson.js";
import { baseMargins, objectiveOf } from "./objectives.js";
import { DartBooster, type Learner, LinearBooster, SavedModel, TreeBooster } from "./schema.js";
import { type Layout, sumOfBooster } from "./trees.js";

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

/** A checkpoint keeps the model beside its training configuration. */
const unwrapped = (document: unknown): unknown =>
  isRecord(document) && "Model" in document ? document.Model : document;

function documentOf(entry: Entry, { name, size }: Source): unknown {
  if (isOldBinary(entry.head)) {
    const message = `${quoted(name)} is in XGBoost's old binary format, which is not read. Load it with XGBoost 3.0 or earlier. ${SAVE_IT}`;
    refuse("unsupported", message, name);
  }
  if (isDump(entry)) {
    const message = `${quoted(name)} is an XGBoost tree dump, not a saved model: it has no objective, base score or feature count. ${SAVE_IT}`;
    refuse("unsupported", message, name);
  }
  if (!isUbjson(entry.head)) return unwrapped(entry.json());
  if (size > MOST_BYTES) refuse("limit", `${quoted(name)} is UBJSON of over 500 MiB, which is too much to read.`, name);
  return unwrapped(parseUbjson(entry.file!.read(0, size), name));
}

/** A missing value is 0 in `X`, so it adds nothing. The last row of weights is the bias. */
function linearSum(draft: Draft, { values }: Rows, weights: number[], { at, features, outputs }: Layout): Tensor {
  if (weights.length !== (features + 1) * outputs) {
    damaged(at, `it has ${weights.length} weights for ${features} features and ${outputs} outputs`);
  }
  const stored = { name: "weights", type: "float32", shape: [features + 1, outputs] } as const;
  const matrix = listedWeight(draft, stored, weights.map(Math.fround));
  return values.contract(matrix.slice(0, 0, features)).add(matrix.slice(0, features, 1));
}

function boostedSum(draft: Draft, rows: Rows, booster: Learner["gradient_booster"], layout: Layout): Tensor {
  const path = "learner.gradient_booster";
  const as = <A>(codec: t.Type<A>): A => decode(codec, booster, { what: quoted(layout.at), path });
  if (booster.name === "gbtree") return sumOfBooster(draft, rows, as(TreeBooster), layout);
  if (booster.name === "gblinear") return linearSum(draft, rows, as(LinearBooster).model.weights, layout);
  if (booster.name !== "dart") {
    refuse("unsupported", `The booster ${quoted(booster.name)} is not gbtree, dart or gblinear.`, `${path}.name`);
  }
  const { gbtree, weight_drop } = as(DartBooster);
  return sumOfBooster(draft, rows, { ...gbtree, weight_drop }, layout);
}

function learnerOf(document: unknown, at: string): Learner {
  if (isRecord(document) && isRecord(document.learner) && "learner_train_param" in document.learner) {
    refuse("unsupported", `${quoted(at)} is an XGBoost training configuration, and holds no model. ${SAVE_IT}`, at);
  }
  return decode(SavedModel, document, { what: quoted(at) }).learner;
}

function read(entry: Entry, request: Request): Imported {
  const file = entry.file!;
  const at = file.name;
  const learner = learnerOf(documentOf(entry, file), at);
  const { base_score, num_class, num_feature, num_target = "1" } = learner.learner_model_param;
  const [features, outputs] = [Number(num_feature), Math.max(1, Number(num_class), Number(num_target))];
  if (features === 0) damaged(at, "it has no features");
  checkOutputs(at, outputs);
  const objective = objectiveOf(learner.objective.name, at);
  const base = baseMargins(base_score, outputs, objective, at);
  const layout = { at, features, outputs, featureTypes: learner.feature_types ?? [] };
  const margin = (draft: Draft, rows: Rows): Tensor => {
    if (learner.attributes?.best_iteration !== undefined) {
      draft.notes.add("The margin sums all stored trees, those after best_iteration too.");
    }
    const sum = boostedSum(draft, rows, learner.gradient_booster, layout);
    const scores = listedWeight(draft, { name: "base_score", type: "float32" }, base, "it is fitted to the labels");
    // gblinear adds the first output's base score to every output.
    return sum.add(learner.gradient_booster.name === "gblinear" ? scores.slice(0, 0, 1) : scores);
  };
  return importBooster(file, request, { features, objective, margin });
}

function matches(entry: Entry): boolean {
  if (!entry.file) return false;
  if (isUbjson(entry.head) || isOldBinary(entry.head) || isDump(entry)) return true;
  const document = unwrapped(entry.json());
  return isRecord(document) && "learner" in document;
}

export const xgboost: Importer = { format: "xgboost", version: "1", matches, read };
