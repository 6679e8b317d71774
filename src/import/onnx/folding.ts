/** Nodes that read no input. Their values are computed as a runtime would, for use as shapes, indices and masks. */

import { refuse } from "../../base/errors.js";
import { elementwise } from "../../interpreter/arithmetic.js";
import { storedValue } from "../../interpreter/stored.js";
import { Builder } from "../../program/builder.js";
import { rangeOfType, showRange } from "../../program/facts/range.js";
import { sizeOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import { dataOf } from "../../program/value.js";
import { Constant, type FoldedNode, MOST_EAGER, type Origin, type Part, type Site, type Term } from "./term.js";
import { type DataType, elementTypeOf, isFloat, isInteger } from "./types.js";

/** The program's own steps for these give a fixed value where a runtime gives ∞ or NaN, which a later node may discard. */
const PARTIAL = new Map<string, (u: number, v: number) => number>([
  ["Div", (u, v) => u / v],
  ["Reciprocal", (u) => 1 / u],
  ["Sqrt", Math.sqrt],
  ["Log", Math.log],
  ["IsNaN", (u) => Number(Number.isNaN(u))],
  ["Pow", (u, v) => u ** v],
]);

const MOST_DEPTH = 200;

function asStoredIn(type: DataType, values: Float64Array): Float64Array {
  if (type === "float32") return values.map(Math.fround);
  return isFloat(type) ? values : values.map((value) => (Number.isFinite(value) ? value : 0));
}

const ranges = new Map<DataType, string>();

function rangeOf(type: DataType): string {
  if (!ranges.has(type)) ranges.set(type, showRange(rangeOfType(elementTypeOf(type))));
  return ranges.get(type)!;
}

/** Limits the recursion through a chain of constants, so that the stack can't overflow. */
export class Depth {
  private depth = 0;

  deeper<T>(work: () => T): T {
    if (this.depth >= MOST_DEPTH) refuse("unsupported", `it reads a chain of more than ${MOST_DEPTH} constant nodes`);
    this.depth++;
    try {
      return work();
    } finally {
      this.depth--;
    }
  }
}

export class Folding {
  /** A scratch builder: its steps are evaluated, and never enter the program. */
  readonly builder = new Builder();
  private readonly standIns = new WeakMap<Constant, Tensor>();
  private readonly depth = new Depth();

  standIn({ constant, type, shape }: Term): Tensor {
    if (!this.standIns.has(constant!)) {
      const leaf = { op: "frozen", name: "", shape, range: rangeOf(type) } as const;
      this.standIns.set(constant!, this.builder.emit(leaf, [], { data: dataOf(() => constant!.values()) }));
    }
    return this.standIns.get(constant!)!;
  }

  /** Turns a result that was built on the scratch builder into a constant. */
  fold(site: Site, output: number, parts: readonly Part[], { tensor, type, shape }: Term): Term {
    const folded: FoldedNode = { site, output, parts };
    const origins = (terms: readonly (Term | undefined)[]): (Origin | undefined)[] =>
      terms.map((term) => term?.constant?.origin);
    const carried = origins(parts.map(({ index }) => site.inputs[index]));
    const origin = {
      folded,
      isPositional: site.node.op === "Range" || carried.some((each) => each?.isPositional),
      isRanged: site.node.op === "Range" || carried.some((each) => each?.isRanged),
      followsInput: origins(site.inputs).some((each) => each?.followsInput),
    };
    const compute = (): Float64Array => this.depth.deeper(() => asStoredIn(type, this.evaluate(site, tensor!, type)));
    const constant = new Constant(shape, origin, compute);
    // Small values are computed at once, so that a long chain, such as a loop's counter, needs no deep recursion.
    if (sizeOf(shape) <= MOST_EAGER && constant.parts.every((part) => part.known)) constant.values();
    return { type, shape, constant };
  }

  private evaluate({ node, inputs, version }: Site, tensor: Tensor, type: DataType): Float64Array {
    const exact = node.domain === "" && !isInteger(type) && version >= 7 ? PARTIAL.get(node.op) : undefined;
    if (!exact) return storedValue(tensor).data;
    const operands = inputs.flatMap((input) => (input ? { shape: input.shape, data: input.constant!.values() } : []));
    return elementwise(operands, tensor.shape, exact);
  }
}
