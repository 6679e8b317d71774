/** Replaces one stored number of a parsed model at a time, and tells what the importer makes of the new value. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../../src/base/errors.js";
import { bytesSource } from "../../../src/base/source.js";
import { provable } from "../../../src/derive/proof.js";
import { NO_OPTIONS } from "../../../src/import/index.js";
import { lowerModel } from "../../../src/import/onnx/passes.js";
import { readModel } from "../../../src/import/onnx/proto/model.js";
import { fromValues } from "../../../src/import/onnx/proto/tensor.js";
import { Vocabulary } from "../../../src/import/onnx/vocabulary.js";
import { nodesOf } from "../../../src/program/node.js";

/** A tensor, or a number or list in an attribute. `put` changes one entry, and gives what undoes that. */
export interface Holder {
  name: string;
  type: string;
  size: number;
  /** Set for an attribute that is no tensor. */
  attribute?: string;
  at(index: number): number;
  put(index: number, value: number): () => void;
}

function ofTensor(name, tensor): Holder {
  const { data, head, dataType: type, shape } = tensor;
  const put = (index, value) => {
    const values = data.values().with(index, value);
    Object.assign(
      tensor,
      fromValues(() => values),
    );
    return () => Object.assign(tensor, { data, head });
  };
  return { name, type, size: shape.reduce((size, n) => size * n, 1), at: (index) => head(index + 1)[index], put };
}

function ofAttribute(node, found): Holder[] {
  const name = node.op.startsWith("Constant") ? node.outputs[0] : `${node.name}@${found.name}`;
  if (found.tensor) return [ofTensor(name, found.tensor)];
  return ["float", "floats", "int", "ints"].flatMap((key) => {
    const old = found[key];
    const list = [old ?? []].flat();
    const put = (index, value) => {
      found[key] = Array.isArray(old) ? old.with(index, value) : value;
      return () => Object.assign(found, { [key]: old });
    };
    const type = key.startsWith("float") ? "float32" : "int64";
    const attribute = node.op === "Constant" ? undefined : found.name;
    return list.length === 0 ? [] : { name, type, size: list.length, attribute, at: (index) => list[index], put };
  });
}

function holdersIn({ graph, functions }): Holder[] {
  const graphs = [graph, ...[...functions.values()].map(({ body }) => body)];
  for (const { nodes } of graphs) graphs.push(...nodes.flatMap((node) => node.subgraphs));
  return graphs
    .flatMap(({ initializers, nodes }) => [
      ...initializers.map((tensor) => ofTensor(tensor.name, tensor)),
      ...nodes.flatMap((node) => [...node.attributes.values()].flatMap((found) => ofAttribute(node, found))),
    ])
    .filter(({ type, size }) => type !== "string" && size > 0);
}

/** What a certificate would say: its steps, which hold no parameter's value, and its ledger. Undefined for a refusal. */
function certificateOf(model, vocabulary, dims) {
  try {
    const { draft, outputs } = lowerModel(model, vocabulary, { options: { ...NO_OPTIONS, dims } });
    const { inputs, definitions } = draft.builder;
    const program = { inputs, definitions, outputs: outputs.map(({ name, tensor }) => ({ name, node: tensor.node })) };
    const nodes = nodesOf(provable(program));
    const places = new Map(nodes.map((node, at) => [node, at]));
    return {
      steps: JSON.stringify(nodes.map(({ operation, premises }) => [operation, premises.map((p) => places.get(p))])),
      conditions: JSON.stringify(
        nodes.flatMap(({ operation }) => (operation.op === "input" ? operation.range : operation.sha256) ?? []),
      ),
      ledger: draft.ledger.entries(new Set(nodesOf(program))),
    };
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Mulberry32. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A real keeps its sign and size. An index in a table stays near, and a lone integer is far from any short one. */
function arbitrary({ type, size }: Holder, old: number, random: () => number): number {
  if (type === "bool") return 1 - old;
  if (type.includes("float")) {
    const value = (Number.isFinite(old) && old !== 0 ? old : 1) * (0.55 + 0.4 * random());
    const unit = 2 ** Math.max(Math.floor(Math.log2(Math.abs(value))) - 10, -24);
    return type === "float16" ? Math.round(value / unit) * unit : Math.fround(value);
  }
  if (size > 8 || !/32|64/.test(type))
    return old > 4 ? old - 2 - Math.floor(3 * random()) : old + 2 + Math.floor(3 * random());
  return 2 ** 20 + 1001 + Math.floor(1000 * random());
}

/** Attributes of integers that are lengths, axes or switches, or that lay out a tree, whose routing the bound pays for. */
const IS_LAYOUT =
  /^(axis|axes|perm|shape|split|ends?|start|kernel_shape|strides|dilations|pads|group|keepdims|allowzero|trans[AB]|linear_before_reset|is_causal|ceil_mode|count_include_pad|unidirectional|largest|select_last_index|(rotary_)?interleaved|output_shape|block_size|local_window_size|training_mode|upper|n_targets|(nodes|class|target)_\w+)$/;

export type Outcome = "same class" | "counted" | "declared" | "refused" | "size or switch" | "held fixed";

export class Mutator {
  readonly holders: Holder[];
  readonly original;
  private readonly certify;

  constructor(path: string, dims = {}) {
    const open = (file) => bytesSource(readFileSync(file), file);
    const vocabulary = new Vocabulary();
    const model = readModel(open(path), { vocabulary, external: (name) => open(join(dirname(path), name)) });
    this.certify = () => certificateOf(model, vocabulary, dims);
    this.holders = holdersIn(model);
    this.original = this.certify();
  }

  isCounted({ name }: Holder): boolean {
    return this.original.ledger.some((entry) => entry.name === name && entry.role === "parameter");
  }

  /** A value is counted, or without effect, if the certificate's steps are the same for two arbitrary values. */
  outcome(holder: Holder, index: number, random: () => number): Outcome {
    const first = this.mutated(holder, index, random);
    if (!first) return "refused";
    if (first.steps === this.original.steps) return "same class";
    if (first.conditions !== this.original.conditions) return "declared";
    const entries = first.ledger.filter(({ name }) => [holder.name, holder.name.replace("@", ".")].includes(name));
    const isCounted = entries.some(({ role }) => role === "parameter");
    const isInteger = !holder.type.includes("float");
    const isSize = isInteger && entries.some(({ why }) => /a size or an axis/.test(why));
    // Flipping an end of an even mask leaves a prefix, whose length is a size.
    const isSwitch = holder.type === "bool" && (index === 0 || index === holder.size - 1);
    if (isSize || isSwitch || (isInteger && IS_LAYOUT.test(holder.attribute ?? ""))) return "size or switch";
    return isCounted && this.mutated(holder, index, random)?.steps === first.steps ? "counted" : "held fixed";
  }

  private mutated(holder: Holder, index: number, random: () => number) {
    const undo = holder.put(index, arbitrary(holder, holder.at(index), random));
    try {
      return this.certify();
    } finally {
      undo();
    }
  }
}
