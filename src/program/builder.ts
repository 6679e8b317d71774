import { type Phrase, phrase } from "../../checker/base/index.js";
import type { Definition, Fields, Operation, Routing } from "../../checker/format/index.js";
import { limits, seriesWork } from "../../checker/kernel/index.js";
import { refuse } from "../base/errors.js";
import { grouped } from "../base/wording.js";
import { option } from "../options/table.js";
import { unknownOf } from "./facts/infer.js";
import { between, showRange } from "./facts/range.js";
import { type Frame, makeNode, type Node, type NodeParts } from "./node.js";
import { upstream } from "./order.js";
import { StepList } from "./serialise.js";
import { type Shape, ShapeError, sameShape, showShape, sizeOf } from "./shape.js";
import { type Operand, Tensor } from "./tensor.js";
import { dataOf, extremesOf, type Router, type TensorData } from "./value.js";

/** The most scalars that a certificate may write out. */
export const LITERAL_BUDGET = 1024;

const MOST_NODES = 500_000;

/** Makes a program's tensors. Unused ones cost nothing: a program is only what is upstream of its outputs. */
export class Builder {
  readonly inputs: Node[] = [];
  readonly definitions = new Map<string, Definition>();
  private readonly names = new Set<string>();
  private label = "";
  private frame?: Frame;
  private count = 0;
  private seriesWork = 0;

  /** The number of steps made so far. */
  get steps(): number {
    return this.count;
  }

  /** Refuses at once if this many more steps would pass the limit. */
  demandRoom(more: number): void {
    if (this.count + more <= MOST_NODES) return;
    const message = phrase`The program passes ${grouped(MOST_NODES)} steps. Unroll fewer steps, or pin smaller dimensions with ${option("dims")}.`;
    refuse("limit", message, this.label);
  }

  emit(operation: Operation, premises: readonly Operand[], extra: Partial<NodeParts> = {}): Tensor {
    this.demandRoom(1);
    this.count++;
    if (operation.op === "series") this.chargeFor(operation);
    const parts = { operation, premises: premises.map((p) => this.lift(p).node), label: this.label, frame: this.frame };
    return new Tensor(this, makeNode({ ...parts, ...extra }, this.definitions));
  }

  lift(operand: Operand): Tensor {
    return typeof operand === "number" ? this.constant([operand], []) : operand;
  }

  /** Importers make inputs and parameters through a Draft, which applies the user's options and keeps the ledger. */
  input(fields: Fields["input"]): Tensor {
    const input = this.emit({ op: "input", ...fields, name: this.claim(fields.name) }, []);
    this.inputs.push(input.node);
    return input;
  }

  parameter(fields: Fields["parameter"], data?: TensorData, doubt?: Phrase): Tensor {
    return this.emit({ op: "parameter", ...fields, name: this.claim(fields.name) }, [], { data, doubt });
  }

  frozen(fields: Fields["frozen"], data?: TensorData): Tensor {
    return this.emit({ op: "frozen", ...fields, name: this.claim(fields.name) }, [], { data });
  }

  iota(length: number): Tensor {
    return this.emit({ op: "iota", length }, []);
  }

  /** Numbers that are the importer's own. Equal values and 0, 1, 2, … are written compactly; a large table is frozen. */
  constant(values: ArrayLike<number>, shape: Shape = [values.length], name = this.label || "constant"): Tensor {
    if (values.length !== sizeOf(shape)) throw new ShapeError(`${values.length} values don't fill ${showShape(shape)}`);
    const [low, high] = extremesOf([values]);
    if (values.length > 1 && low === high) return this.lift(low).broadcast(shape);
    const numbers = Array.from(values);
    if (numbers.length > 2 && numbers.every((value, index) => value === index))
      return this.iota(numbers.length).reshape(shape);
    if (numbers.length > LITERAL_BUDGET && Number.isFinite(high - low)) {
      return this.frozen({ name, shape, range: showRange(between(low, high)) }, dataOf(values));
    }
    return this.emit({ op: "constant", shape, values: numbers.map(String) }, []);
  }

  concatenate(parts: readonly Tensor[], axis: number): Tensor {
    return parts.length === 1 ? parts[0]! : this.emit({ op: "concatenate", axis }, parts);
  }

  /** `features` is one vector, and `missing` a finite mask of its shape. A routing always stands at the top level. */
  route(routing: Routing, features: Tensor, missing?: Tensor, router?: Router): Tensor {
    const operation = { op: "route", ...routing, name: this.claim(routing.name) } as const;
    return this.emit(operation, missing ? [features, missing] : [features], { router, frame: undefined });
  }

  /** Labels the steps that `build` makes, for reports and refusals. */
  labelled<T>(label: string, build: () => T): T {
    const outer = this.label;
    this.label = label;
    try {
      return build();
    } finally {
      this.label = outer;
    }
  }

  /**
   * Writes the steps that `build` makes as one application of a definition. Whatever they read from outside, and any
   * parameter made inside, becomes a premise. Applications with the same name and steps share one definition.
   */
  compose<T>(name: string, label: string, build: () => T): T {
    const parent = this.frame;
    this.frame = { name, label, parent };
    try {
      return this.labelled(label, build);
    } finally {
      this.frame = parent;
    }
  }

  /** The z of the given shape with z = map(z). */
  fixedPoint(shape: Shape, map: (z: Tensor) => Tensor): Tensor {
    const z = this.emit(unknownOf(shape), []);
    const result = map(z);
    if (!sameShape(result.shape, shape)) {
      throw new ShapeError(`a fixed point's map takes ${showShape(shape)} to ${showShape(result.shape)}`, this.label);
    }
    const scope = new StepList(false);
    const inside = new Set([z.node]);
    scope.reference(z.node);
    for (const node of upstream([result.node], (node) => (node.serial > z.node.serial ? node.premises : []))) {
      if (!node.premises.some((premise) => inside.has(premise))) continue;
      if (node.operation.op === "route") refuse("unprovable", "A fixed point's map may hold no trees.", node.label);
      inside.add(node);
      scope.add(node);
    }
    const name = `fixed-point-${this.definitions.size + 1}`;
    this.definitions.set(name, { name, ...scope.body([result.node]) });
    return this.emit({ op: "fixed-point", definition: name, shape }, [], { premises: scope.captured.slice(1) });
  }

  /** Bounding a series takes time, so this stops as soon as the checker would. An unbounded one is never summed. */
  private chargeFor(series: Fields["series"]): void {
    if (Number.isFinite(Number(series.reach))) this.seriesWork += seriesWork(series);
    if (this.seriesWork <= limits.work) return;
    const message =
      "The program's power series need too many terms in all. Narrow their arguments' ranges, or clip them, or use fewer.";
    refuse("limit", message, this.label);
  }

  private claim(wanted: string): string {
    let name = wanted;
    if (this.names.has(name)) name = `${wanted}#${this.names.size}`;
    while (this.names.has(name)) name += "'";
    this.names.add(name);
    return name;
  }
}
