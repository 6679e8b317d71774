/** What a name in an ONNX graph stands for. */
import { refuse } from "../../base/errors.js";
import { type Shape, showShape, sizeOf } from "../../program/shape.js";
import type { Tensor } from "../../program/tensor.js";
import type { Attribute, GraphNode } from "./proto/model.js";
import type { Leaf } from "./roles/leaf.js";
import type { Role } from "./roles/role.js";
import type { Usage } from "./roles/usage.js";
import type { DataType } from "./types.js";

/** Steps of the program. −∞ is no real number, so it is kept apart: the value is −∞ where `live` is 0. */
export interface Masked {
  readonly tensor: Tensor;
  readonly live?: Tensor;
}

/** An axis whose length depends on the data. It holds every candidate, and `valid` marks those that are really there. */
export interface Selection {
  readonly axis: number;
  readonly valid: Tensor;
}

/** The value of a name: steps of the program (`tensor`), a `constant`, a sequence (`items`), or else an empty tensor. */
export interface Term extends Partial<Masked> {
  readonly type: DataType;
  readonly shape: Shape;
  readonly constant?: Constant;
  readonly items?: readonly Term[];
  readonly selection?: Selection;
  /** Where a runtime gives NaN, +∞ or −∞ in place of the program's value. */
  readonly nan?: () => Tensor;
  readonly infinite?: () => Tensor;
  readonly minusInfinite?: () => Tensor;
  readonly scores?: boolean;
  /** Set for a result of an If that has another shape in each branch. It has no value, and no node may read it. */
  readonly differsByBranch?: boolean;
  /** The name of the graph input that it is. */
  readonly input?: string;
  readonly producer?: Site;
}

/** One application of a node. */
export interface Site {
  readonly node: GraphNode;
  readonly name: string;
  readonly attributes: ReadonlyMap<string, Attribute>;
  /** The opset of its domain: its function's, if it stands in one, and the model's. */
  readonly version: number;
  readonly modelVersion: number;
  readonly inputs: readonly (Term | undefined)[];
  /** What its outputs are used for; undefined for one that nothing reads. */
  readonly usages: readonly (Usage | undefined)[];
  readonly scope: GraphScope;
}

/** The names and meanings in force in one graph. */
export interface GraphScope {
  readonly terms: Map<string, Term | undefined>;
  readonly parent?: GraphScope;
  readonly opsets: ReadonlyMap<string, number>;
  /** Goes before the names of its nodes. */
  readonly prefix: string;
  /** In a function: the attributes of the call. */
  readonly given?: ReadonlyMap<string, Attribute>;
}

/** An input whose numbers a node computes with, and the role in which it asked for it. */
export interface Part {
  readonly index: number;
  readonly asked: Role;
}

/** One output of a node whose inputs are all constants. */
export interface FoldedNode {
  readonly site: Site;
  readonly output: number;
  readonly parts: readonly Part[];
}

export interface Origin {
  readonly leaf?: Leaf;
  readonly folded?: FoldedNode;
  /** It is computed from a Range, a Shape or a loop's counter. */
  readonly isPositional?: boolean;
  /** It is computed from a Range or a loop's counter. */
  readonly isRanged?: boolean;
  /** It is computed from the shape of a tensor that reads an input. */
  readonly followsInput?: boolean;
}

const MOST_FOLDED = 2 ** 24;

/** A constant this small is computed at once. */
export const MOST_EAGER = 64;

/**
 * A value that reads no input: a stored tensor, something computed from such, or numbers that the importer knows. It
 * becomes steps only when a node asks for it, because the role that it is asked for decides what in it is a parameter.
 */
export class Constant {
  private kept?: Float64Array;

  constructor(
    readonly shape: Shape,
    readonly origin: Origin,
    private readonly compute: () => Float64Array,
  ) {}

  /** The constants that it is computed from. */
  get parts(): Constant[] {
    const { folded } = this.origin;
    return folded?.parts.map(({ index }) => folded.site.inputs[index]!.constant!) ?? [];
  }

  /** Its numbers, if they are few and have been computed. */
  get known(): Float64Array | undefined {
    return this.kept && this.kept.length <= MOST_EAGER ? this.kept : undefined;
  }

  /** Its numbers, with every stored tensor at its stored value. */
  values(): Float64Array {
    if (sizeOf(this.shape) > MOST_FOLDED) {
      refuse("unsupported", `it needs the values of a constant of shape ${showShape(this.shape)}, which is too large`);
    }
    this.kept ??= this.compute();
    return this.kept;
  }
}

export const isEmpty = (term: Term): boolean => !term.items && term.shape.includes(0);

export function knownTerm(values: ArrayLike<number>, shape: Shape, type: DataType, origin: Origin = {}): Term {
  const constant = new Constant(shape, origin, () => Float64Array.from(values));
  constant.values();
  return { type, shape, constant };
}

export function termOfLeaf(leaf: Leaf, followsInput = false): Term {
  const { dataType: type, shape, data } = leaf.source;
  const constant = new Constant(shape, { leaf, followsInput }, () => data.values());
  if (leaf.size <= MOST_EAGER) constant.values();
  return { type, shape, constant };
}

/** The stored tensors that a constant is computed from. `seen` holds constants to pass over, and gains those visited. */
export function leavesBehind(constant: Constant, seen = new Set<Constant>()): Leaf[] {
  const [queue, leaves]: [Constant[], Leaf[]] = [[constant], []];
  for (const each of queue) {
    if (seen.has(each)) continue;
    seen.add(each);
    queue.push(...each.parts);
    if (each.origin.leaf) leaves.push(each.origin.leaf);
  }
  return leaves;
}

/** With −∞ written out. `run` can evaluate that, and no proof gets past it. */
export const withInfinities = ({ tensor, live }: Masked): Tensor => (live ? live.select(tensor, -Infinity) : tensor);
