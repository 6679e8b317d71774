/** Follows a batch through the graph. Rows are run together only if every operator on their way is known to keep them apart. */
import { functionKey, type GraphNode, type OnnxModel } from "../../import/onnx/proto/model.js";
import { MOST_RANK, type StoredTensor } from "../../import/onnx/proto/tensor.js";
import { isInteger } from "../../import/onnx/types.js";
import { sizeOf } from "../../program/shape.js";
import { type Axes, BATCH, type Call, holdsRows, type Length, ruleOf, type Value } from "./axes.js";
import { intOf, readBy } from "./wiring.js";

const DOMAINS = new Map(Object.entries({ "": "", "ai.onnx.ml": "ml:", "com.microsoft": "ms:" }));

const tellsSize = (value: Value | undefined): boolean => value?.list?.includes(BATCH) === true;
const listOf = (list: Axes): Value => ({ shape: [list.length], list });

function stored(tensor: StoredTensor): Value {
  const size = sizeOf(tensor.shape);
  const isList = isInteger(tensor.dataType) && size <= MOST_RANK && tensor.shape.length < 2;
  return { shape: tensor.shape, list: isList ? [...tensor.head(size)] : undefined };
}

function constant({ attributes }: GraphNode): Value {
  const tensor = attributes.get("value")?.tensor;
  const list = attributes.get("value_ints")?.ints;
  const single = attributes.get("value_int")?.int;
  if (tensor) return stored(tensor);
  if (single !== undefined) return { shape: [], list: [single] };
  return list ? listOf(list) : { shape: attributes.has("value_float") ? [] : undefined };
}

/** One entry of the arithmetic that exporters do on shapes. It is null if that depends on the batch in another way. */
function entryOf(op: string, [a, b, c]: readonly Length[]): Length | null {
  if (op === "Where" && typeof a === "number") return a ? b : c;
  if (a !== BATCH && b !== BATCH && c !== BATCH)
    return a === undefined || b === undefined
      ? undefined
      : op === "Mul"
        ? a * b
        : op === "Equal"
          ? Number(a === b)
          : undefined;
  const other = a === BATCH ? b : a;
  if (op === "Mul" && typeof other === "number" && other > 0) return BATCH;
  return op === "Equal" && typeof other === "number" && other < 0 ? 0 : null;
}

/** The result of an operator on short lists of integers, where it is one too. */
function listAfter(node: GraphNode, inputs: readonly (Value | undefined)[]): Value | undefined {
  const { op, attributes } = node;
  const [first, second] = inputs;
  if (op === "Shape" && first?.shape)
    return listOf(first.shape.slice(intOf(node, "start", 0), attributes.get("end")?.int));
  if (!first?.list || inputs.some((input) => input && !input.list)) return undefined;
  const { list } = first;
  const lists = inputs.flatMap((input) => (input ? [input.list!] : []));
  const isKnown = lists.slice(1).every((each) => each.every((entry) => typeof entry === "number"));
  const [, starts = [], ends = []] = lists as (readonly number[])[];
  const rank = first.shape?.length;
  if (op === "Identity" || (op === "Cast" && [6, 7].includes(intOf(node, "to", 0)))) return first;
  if (op === "Concat" && lists.length <= MOST_RANK) return listOf(lists.flat());
  if (op === "Unsqueeze" && rank === 0 && (attributes.get("axes")?.ints ?? starts).length === 1) return listOf(list);
  if (op === "Squeeze" && list.length === 1) return { shape: [], list };
  if (op === "Reshape" && isKnown && starts.length === 1) return listOf(list);
  if (op === "Gather" && isKnown) return { shape: second!.shape, list: starts.map((place) => list.at(place)) };
  if (op === "Slice" && isKnown && second && (inputs[4]?.list?.[0] ?? 1) === 1)
    return listOf(list.slice(starts[0], ends[0]));
  if (op === "ConstantOfShape" && list.length === 1 && typeof list[0] === "number" && list[0] <= MOST_RANK) {
    const filling = attributes.get("value")?.tensor;
    return filling && isInteger(filling.dataType)
      ? listOf(new Array(Math.max(list[0], 0)).fill(filling.head(1)[0]))
      : undefined;
  }
  if (!/^(Add|Sub|Mul|Div|Equal|Where)$/.test(op) || lists.some(({ length }) => length === 0)) return undefined;
  const entries = Array.from({ length: Math.max(...lists.map(({ length }) => length)) }, (_, place) =>
    entryOf(
      op,
      lists.map((each) => each[place % each.length]),
    ),
  );
  if (entries.includes(null)) return undefined;
  return inputs.every((input) => input?.shape?.length === 0)
    ? { shape: [], list: entries as Axes }
    : listOf(entries as Axes);
}

/** One for each output, or undefined if the node may mix rows. */
function valuesAfter(node: GraphNode, inputs: Call["inputs"], opset: number): Value[] | undefined {
  const { op, domain, outputs } = node;
  const list = domain !== "" ? undefined : op === "Constant" ? constant(node) : listAfter(node, inputs);
  if (list) return [list];
  const rule = ruleOf(`${DOMAINS.get(domain)}${op}`);
  const shape = inputs[0]?.shape && rule?.shapeOf({ node, shape: inputs[0].shape, inputs, opset });
  if (!inputs.some((input) => holdsRows(input) || tellsSize(input)))
    return outputs.map(() => (outputs.length === 1 ? { shape } : {}));
  const { rowsIn = [0], shapeIn, labelFirst } = rule ?? {};
  const isAllowed = (input: Value | undefined, place: number): boolean =>
    tellsSize(input)
      ? place === shapeIn
      : !holdsRows(input) || (place !== shapeIn && (rowsIn === "any" || rowsIn.includes(place)));
  // Stored values that are only reshaped by the batch's size would be dealt out among its rows.
  const dealsOut = op === "Reshape" && !holdsRows(inputs[0]);
  if (!shape || dealsOut || !inputs.every(isAllowed) || shape.filter((length) => length === BATCH).length !== 1)
    return undefined;
  const first = labelFirst ? [BATCH as Length] : /^(LSTM|GRU|RNN)$/.test(op) ? [undefined, ...shape] : shape;
  return outputs.map((_, place) => ({ shape: place === 0 ? first : shape }));
}

/** Whether these values of a row may depend on the other rows of its batch, or on how many they are. */
export function mayMixRows(
  { graph, functions, opsets }: OnnxModel,
  wanted: readonly string[] = graph.outputs.map(({ name }) => name),
): boolean {
  // A value that may mix rows has no entry, and so nor has any that is computed from it.
  const values = new Map<string, Value>();
  for (const { name, dimensions = [] } of graph.inputs) {
    const rest = dimensions.slice(1).map((length) => (typeof length === "number" && length > 0 ? length : undefined));
    values.set(name, { shape: [BATCH, ...rest] });
  }
  for (const tensor of graph.initializers) values.set(tensor.name, stored(tensor));
  for (const node of graph.nodes) {
    if (node.subgraphs.length > 0 || functions.has(functionKey(node))) continue;
    if (!readBy(node).every((name) => values.has(name))) continue;
    const inputs = node.inputs.map((name) => values.get(name));
    for (const [place, value] of valuesAfter(node, inputs, opsets.get("") ?? 1)?.entries() ?? [])
      if (node.outputs[place]) values.set(node.outputs[place], value);
  }
  return wanted.some((name) => values.get(name)?.shape?.[0] !== BATCH);
}
