/**
 * Finds the scaling of each feature before trees. A threshold on a·x + b is a threshold on x, and filling a missing
 * value only picks its side of each split. So the routing absorbs both, and pays for their stored values.
 */

import type { Routing } from "../../../../../checker/format/index.js";
import { clampedIndex } from "../../../../interpreter/layout.js";
import { storedValue } from "../../../../interpreter/stored.js";
import type { Draft } from "../../../../model/draft.js";
import type { Node } from "../../../../program/node.js";
import { upstream } from "../../../../program/order.js";
import { axisOf, sameShape, sizeOf } from "../../../../program/shape.js";
import { Tensor } from "../../../../program/tensor.js";
import { isImputation } from "./missing.js";

type Step = (value: number) => number;

interface Unscaled {
  /** The same columns before their scaling. */
  values: Tensor;
  /** What was done to a column, in order. */
  stepsOf(column: number): Step[];
}

const MOST_DEPTH = 64;

const ARITHMETIC = new Map<string, (u: number, v: number) => number>([
  ["add", (u, v) => u + v],
  ["subtract", (u, v) => u - v],
  ["multiply", (u, v) => u * v],
]);

const fill = (filling: number, value: number): number => (Number.isNaN(value) ? filling : value);

class Unscaler {
  /** The offsets, scales and fillings that were taken out. */
  readonly operands: Node[] = [];
  private readonly done = new Map<Node, Unscaled>();

  unscale(u: Tensor, depth: number): Unscaled {
    const mayBeScaled = u.facts.degree !== 0n && u.rank === 2 && depth < MOST_DEPTH;
    const found = this.done.get(u.node) ?? (mayBeScaled ? this.byStep(u, depth + 1) : undefined);
    if (found) this.done.set(u.node, found);
    return found ?? { values: u, stepsOf: () => [] };
  }

  private byStep(u: Tensor, depth: number): Unscaled | undefined {
    const { operation } = u.node;
    const premises = u.node.premises.map((node) => new Tensor(u.builder, node));
    const arithmetic = isImputation(u.node) ? fill : ARITHMETIC.get(operation.op);
    if (arithmetic) return this.scaled(u, premises.slice(-2), arithmetic, depth);
    if (operation.op !== "concatenate" && operation.op !== "gather") return undefined;
    if (premises[0]!.rank !== 2 || axisOf(u.shape, operation.axis) !== 1) return undefined;
    return operation.op === "gather" ? this.selected(premises, depth) : this.joined(premises, depth);
  }

  private scaled(u: Tensor, pair: Tensor[], f: (u: number, v: number) => number, depth: number): Unscaled | undefined {
    const isFirst = pair[0]!.facts.readsInput;
    const [x, operand] = (isFirst ? pair : pair.toReversed()) as [Tensor, Tensor];
    const isByColumn = operand.size === (operand.shape.at(-1) ?? 1);
    if (operand.facts.readsInput || !isByColumn || !sameShape(x.shape, u.shape)) return undefined;
    // A frozen value must stay in the program, where it is a condition.
    if (upstream([operand.node]).some(({ operation }) => operation.op === "frozen")) return undefined;
    this.operands.push(operand.node);
    const inner = this.unscale(x, depth);
    const stepsOf = (column: number): Step[] => {
      const by = storedValue(operand).data[column % operand.size]!;
      return [...inner.stepsOf(column), (value) => (isFirst ? f(value, by) : f(by, value))];
    };
    return { values: inner.values, stepsOf };
  }

  private selected([table, index]: Tensor[], depth: number): Unscaled | undefined {
    // Chosen columns are discrete parameters, and stay in the program.
    if (index!.facts.readsInput) return undefined;
    const inner = this.unscale(table!, depth);
    const source = (column: number): number => clampedIndex(storedValue(index!).data[column]!, table!.dim(1));
    return { values: inner.values.gather(index!, 1), stepsOf: (column) => inner.stepsOf(source(column)) };
  }

  private joined(premises: Tensor[], depth: number): Unscaled {
    const parts = premises.map((part) => this.unscale(part, depth));
    const stepsOf = (column: number): Step[] => {
      let [part, rest] = [0, column];
      while (rest >= premises[part]!.dim(1)) rest -= premises[part++]!.dim(1);
      return parts[part]!.stepsOf(rest);
    };
    const values = parts.map((part) => part.values);
    return { values: values[0]!.builder.concatenate(values, 1), stepsOf };
  }
}

/** Takes the scaling out of [rows, features]. `scaler` is what the routing must pay for it. */
export function absorbScaling(draft: Draft, features: Tensor): Unscaled & Pick<Routing, "scaler"> {
  const unscaler = new Unscaler();
  const unscaled = unscaler.unscale(features, 0);
  let [size, type] = [0, "float32"];
  for (const node of upstream(unscaler.operands)) {
    if (node.operation.op !== "parameter") continue;
    draft.ledger.absorb(node, "the routing of the trees that follow absorbs it, and pays for it");
    size += sizeOf(node.operation.shape);
    if (node.operation.type.endsWith("64")) type = "float64";
  }
  return { ...unscaled, scaler: size > 0 ? { size, type } : undefined };
}
