/** Operators that look a value up among keys. What the keys map to is counted, unless it only names classes. */
import { atLeast, equal, less, not } from "../../../../layers/arithmetic.js";
import { unsqueeze } from "../../../../layers/shaping.js";
import { indices } from "../../../../program/shape.js";
import type { Tensor } from "../../../../program/tensor.js";
import { listedWeight } from "../../../trees/leaves.js";
import type { Call } from "../../call.js";
import { compact } from "../../patterns.js";
import { heldAs, type Role } from "../../roles/role.js";
import type { OperatorTable } from "../../table.js";
import type { Term } from "../../term.js";
import { type DataType, elementTypeOf, isFloat } from "../../types.js";
import { LABELS } from "./common.js";
import { missingIn } from "./missing.js";

/** An attribute's values. Strings are their numbers in the vocabulary. */
interface List {
  name: string;
  type: DataType;
  values: readonly number[];
}

function listNamed(node: Call, name: string): List {
  if (/strings?$/.test(name))
    return { name, type: "string", values: node.strings(name).map((text) => node.intern(text)) };
  if (/int64s?$/.test(name)) return { name, type: "int64", values: node.ints(name) };
  if (/floats?$/.test(name)) return { name, type: "float32", values: node.peekFloats(name) };
  const { dataType, data } = node.tensorAttribute(name);
  return { name, type: dataType, values: Array.from(data.values()) };
}

/** The one list among `stem`_strings, `stem`_int64s and so on that has values. */
function listOf(node: Call, stem: string): List {
  const names = ["strings", "int64s", "floats", "tensor"].map((kind) => `${stem}_${kind}`);
  const lists = names.filter((name) => node.hasAttribute(name)).map((name) => listNamed(node, name));
  const [list, ...others] = lists.filter(({ values }) => values.length > 0);
  return list && others.length === 0 ? list : node.invalid(`it needs exactly one ${stem}_* list`);
}

function defaultOf(node: Call, type: DataType): number {
  node.ignore("default_string", "default_int64", "default_float");
  if (node.hasAttribute("default_tensor")) return listNamed(node, "default_tensor").values[0] ?? NaN;
  if (type === "string") return node.intern(node.string("default_string", "_Unused"));
  return isFloat(type) ? node.peekFloat("default_float", 0) : node.int("default_int64", -1);
}

const VOCABULARY: Role = {
  kind: "names",
  key: "vocabulary",
  why: "a vocabulary whose entries each have weights of their own",
};
const TEXTS = heldAs("label-table", "a table of labels");
/** The name of a list that no attribute holds. */
const INDICES = "indices";
const KEYS = heldAs("keys", "keys that have no weights of their own");

const PASSES_ON =
  /^(Identity|Cast|Reshape|Flatten|Squeeze|Unsqueeze|Concat|Gather|Slice|FeatureVectorizer|ArrayFeatureExtractor|Imputer|Normalizer)$/;
const HAS_WEIGHTS = /^(MatMul|Gemm|Scaler|(Linear|SVM|TreeEnsemble)(Classifier|Regressor)|TreeEnsemble)$/;

/** Whether the node's result goes only into layers, which weigh each of its columns. */
function feedsOnlyLayers(node: Call): boolean {
  const names = new Set(node.node.outputs);
  for (const name of names) {
    const readers = node.nodesReading(name);
    if (readers.length === 0 || !readers.every(({ op }) => PASSES_ON.test(op) || HAS_WEIGHTS.test(op))) return false;
    for (const { op, outputs } of readers) if (PASSES_ON.test(op)) names.add(outputs[0]!);
  }
  return true;
}

function keysOf(node: Call, { name, type, values }: List, role: Role): Tensor {
  if ((type === "string") !== (node.type(0) === "string"))
    node.invalid(`its input is ${node.type(0)}, and its keys are ${type}`);
  if (new Set(values).size < values.length) node.unsupported("a key is listed twice, which runtimes read differently");
  const reals = values.map((key) => (Number.isNaN(key) ? 0 : key));
  return name === INDICES ? compact(node.builder, reals, [reals.length]) : node.table(name, reals, type, role);
}

/** Whether each value is each key, along a new last axis. NaN matches only a key that is NaN. */
function matches(node: Call, keys: List, role: Role, isKey: (x: Tensor, keys: Tensor) => Tensor = equal): Tensor {
  const x = node.tensor(0);
  const found = isKey(unsqueeze(x, -1), keysOf(node, keys, role));
  if (!isFloat(node.type(0))) return found;
  const missing = unsqueeze(missingIn(node, x), -1);
  const place = keys.values.findIndex(Number.isNaN);
  if (place < 0) return found.mul(not(missing));
  return equal(node.builder.iota(keys.values.length), place).select(missing, found.mul(not(missing)));
}

function lookUp(node: Call, keys: List, { name, type, values }: List): Term {
  if (keys.values.length !== values.length)
    node.invalid(`it has ${keys.values.length} keys and ${values.length} values`);
  const entries = [...values, defaultOf(node, type)];
  // Distinct texts for numbers can be the names of classes. Keys of text say what they chose only through their values.
  const namesClasses = keys.type !== "string";
  const table =
    type === "string"
      ? node.table(name, entries, type, namesClasses ? LABELS : TEXTS)
      : listedWeight(node.draft, { name: `${node.name}.${name}`, type: elementTypeOf(type) }, entries);
  const found = matches(node, keys, VOCABULARY);
  const otherwise = node.builder.lift(1).broadcast(found.shape.with(-1, 1));
  const index = node.builder.concatenate([found, otherwise], -1).argmax(-1);
  return node.typed(table.gather(index.reshape(node.shape(0))), type);
}

/** From strings to integers or back, by the input's type. */
function eitherWay(node: Call, strings: List, integers: List): Term {
  return node.type(0) === "string" ? lookUp(node, strings, integers) : lookUp(node, integers, strings);
}

function labelEncoderOfClasses(node: Call): Term {
  const classes = listNamed(node, "classes_strings");
  return eitherWay(node, classes, { name: INDICES, type: "int64", values: indices(classes.values.length) });
}

/** Whether x, cut toward 0 to an integer, is the key. */
function truncatesTo(x: Tensor, keys: Tensor): Tensor {
  const excess = x.sub(keys);
  return less(excess.abs(), 1).mul(atLeast(excess.mul(keys), 0));
}

/** An unknown category gives zeros, also where a runtime would stop with an error. */
function oneHotEncoder(node: Call): Term {
  node.ignore("zeros");
  return node.typed(
    matches(
      node,
      listOf(node, "cats"),
      feedsOnlyLayers(node) ? VOCABULARY : KEYS,
      isFloat(node.type(0)) ? truncatesTo : equal,
    ),
    "float32",
  );
}

export const encoders: OperatorTable = {
  CategoryMapper: (node) => eitherWay(node, listNamed(node, "cats_strings"), listNamed(node, "cats_int64s")),
  LabelEncoder: { 1: labelEncoderOfClasses, 2: (node) => lookUp(node, listOf(node, "keys"), listOf(node, "values")) },
  OneHotEncoder: oneHotEncoder,
};
