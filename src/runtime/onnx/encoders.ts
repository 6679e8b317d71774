/** Follows each column of a text input to the encoders that read it, to learn which categories the model knows. */
import type { GraphNode } from "../../import/onnx/proto/model.js";
import { indices } from "../../program/shape.js";
import type { Encoding } from "../types.js";
import { type GraphInput, slotOf } from "./inputs.js";
import { intOf, listNamed, type Wiring } from "./wiring.js";

/** The input's columns that a value holds, in order. */
type Columns = readonly Encoding[];

function columnsAfter(node: GraphNode, held: ReadonlyMap<string, Columns>, wiring: Wiring): Columns[] {
  const { op, inputs, outputs } = node;
  if (op === "Concat") return inputs.every((name) => held.has(name)) ? [inputs.flatMap((name) => held.get(name)!)] : [];
  // An imputer of texts picks between its filling and the input.
  const columns = op === "Where" ? (held.get(inputs[2]!) ?? held.get(inputs[1]!)) : held.get(inputs[0]!);
  if (!columns) return [];
  if (/^(Identity|Cast|Reshape|Squeeze|Unsqueeze|Flatten|Where)$/.test(op)) return [columns];
  const numbersAt = (place: number): number[] | undefined => wiring.stored(inputs[place])?.map(Number);
  if (op === "ArrayFeatureExtractor" || (op === "Gather" && intOf(node, "axis", 0) !== 0))
    return [numbersAt(1)?.flatMap((place) => columns.at(place) ?? []) ?? []];
  if (op === "Slice" && numbersAt(1) && numbersAt(2))
    return [columns.slice(numbersAt(1)!.at(-1), numbersAt(2)!.at(-1))];
  return op === "Split" && outputs.length === columns.length ? columns.map((column) => [column]) : [];
}

/** For each text input of a stated size, one for each of its columns. */
export function encodingsIn(inputs: readonly GraphInput[], wiring: Wiring): Map<string, Columns> {
  const own = new Map(
    inputs
      .filter(({ type }) => type === "string")
      .map((input): [string, Columns] => [input.name, indices(slotOf(input).size ?? 0).map(() => ({ lists: [] }))]),
  );
  const held = new Map(own);
  for (const node of own.size > 0 ? wiring.graph.nodes : []) {
    const keys = listNamed(node, "cats_strings") ?? listNamed(node, "keys_strings");
    if (keys) for (const column of held.get(node.inputs[0]!) ?? []) column.lists.push(keys);
    for (const [place, columns] of columnsAfter(node, held, wiring).entries()) held.set(node.outputs[place]!, columns);
  }
  return own;
}
