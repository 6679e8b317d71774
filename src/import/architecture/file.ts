/** The top level of an architecture file. */

import { isRecord } from "../../base/json.js";
import { description } from "./common.js";
import { defaulted, optional, required, schemaOf } from "./fields.js";
import {
  body,
  choice,
  elementType,
  integer,
  list,
  MOST_AXES,
  name,
  named,
  plain,
  positive,
  range,
  real,
  record,
  text,
  whole,
  word,
  writtenSize,
} from "./kinds.js";
import { ownForms } from "./own.js";

export const VERSION = "architecture/1";

export const inputFields = {
  shape: required(list(writtenSize, 0, MOST_AXES), "The shape of one example, with no batch axis."),
  type: defaulted(elementType, "float32", 'Its type. Tokens from a vocabulary of N are "choice:N".'),
  range: optional(range, "Bounds on its values, which the certificate lists as a condition."),
  description,
};

const ownGate = plain<Record<string, unknown>>("an object", { anyOf: Object.values(ownForms).map(schemaOf) }, isRecord);

export const fileFields = {
  $schema: optional(text, "The path of this schema, for editors."),
  tamecert: required(
    plain<typeof VERSION>(`"${VERSION}"`, { const: VERSION }, (value) => value === VERSION),
    "The format.",
  ),
  description,
  inputs: required(named(name, record(inputFields)), "The parts of one example, by name."),
  // The nodes are read last, once the dimensions and the file's own gates are known.
  nodes: required(plain<unknown[]>(body.expects, body.schema, body.is), "The nodes, each after those that it reads."),
  outputs: optional(list(name), "The nodes that the network gives. By default the last."),
  dimensions: optional(named(word, whole(1)), "Named sizes, with the values that hold unless the user pins others."),
  type: defaulted(elementType, "float32", "The type of the parameters."),
  gates: optional(named(word, ownGate), "The file's own gates, by name."),
  task: optional(choice("binary", "multiclass", "regression"), "How the output is judged."),
  output: optional(name, "Which of the outputs is judged."),
  threshold: optional(real, "For a binary task: the score above which the class is 1."),
  classAxis: optional(integer, "For a multiclass task: the axis of the classes. By default the last."),
  loss: optional(word, 'For regression: "squared", "absolute", "cross-entropy", "kl", or an own gate with two inputs.'),
  scale: optional(positive, "For a standard loss: the error at which the loss is 1."),
};
