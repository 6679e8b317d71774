/** Fields that are the same wherever they stand. */
import { defaulted, optional, required } from "./fields.js";
import { either, elementType, flag, list, name, range, size, text } from "./kinds.js";

export const description = optional(text, "Free text, which changes nothing.");

export const storageFields = {
  type: optional(elementType, "The type of its parameters. By default that of the node around it, or of the file."),
  range: optional(range, "Bounds on its parameters, which the certificate lists as a condition."),
};

/** Those of every node, beside its gate's own. */
export const nodeFields = {
  gate: required(text, "What the node computes: a built-in gate, or one of the file's own."),
  name: optional(name, "What other nodes call it. By default its position in the list, from 0."),
  inputs: optional(
    either(name, list(name, 0)),
    "The inputs or earlier nodes that it reads. By default the node before it.",
  ),
  share: optional(name, "An earlier node whose parameters it uses."),
  ...storageFields,
  description,
};

export const units = required(size, "The length of the result's last axis.");
export const bias = defaulted(flag, true, "Whether a trainable bias is added.");
