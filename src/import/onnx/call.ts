/** What a lowering is given: one node, with its inputs by role (docs/reference/onnx.md, "Adding an operator"). */

import { quoted } from "../../base/wording.js";
import type { Draft } from "../../model/draft.js";
import type { Declared } from "../../model/importer.js";
import type { Stored } from "../../model/ledger.js";
import type { Builder } from "../../program/builder.js";
import { type Shape, showShape, sizeOf } from "../../program/shape.js";
import type { Operand, Tensor } from "../../program/tensor.js";
import { Attributes } from "./attributes.js";
import type { ImportContext } from "./context.js";
import { type Counts, isCounted } from "./counts.js";
import type { Switch } from "./inputs.js";
import type { Graph, GraphNode } from "./proto/model.js";
import type { StoredTensor } from "./proto/tensor.js";
import { tensorOfValues } from "./roles/catalogue.js";
import type { Leaf } from "./roles/leaf.js";
import { roleOfOperand } from "./roles/operands.js";
import { INDEX, MASK, ORDINARY, type Role, SIZE, settingOf, WEIGHT } from "./roles/role.js";
import {
  BOUNDED,
  NON_NEGATIVE,
  NON_ZERO,
  POSITIVE,
  withNumbersHeld,
  withVarianceClipped,
} from "./roles/side-conditions.js";
import { isEmpty, type Masked, type Part, type Site, type Term, termOfLeaf, withInfinities } from "./term.js";
import type { DataType } from "./types.js";

export interface Mode {
  /** The role in which the node's result is read, if that is a constant. */
  role?: Role;
  /** Present while folding: it collects the inputs that are computed with. */
  parts?: Part[];
  /** For a node that only moves its data: whether it moves a masked input's finite values, or its places of −∞. */
  half?: (masked: Masked) => Tensor;
}

const MOST_NUMBERS = 2 ** 22;

export class Call extends Attributes {
  constructor(
    private readonly context: ImportContext,
    readonly site: Site,
    private readonly mode: Mode = {},
  ) {
    super(site.node, site.name, site.attributes);
  }

  /** Whether the opset of the node's domain is earlier than this one. */
  isBefore(opset: number): boolean {
    const { version, modelVersion } = this.site;
    return version < opset === modelVersion < opset ? version < opset : this.refuseOtherOpset();
  }
  /** The specification reads a function by its own opset, and onnxruntime by the model's. */
  refuseOtherOpset(): never {
    const { version, modelVersion } = this.site;
    return this.unsupported(
      `it means one thing in its function's opset, ${version}, and another in the model's, ${modelVersion}, and runtimes differ on which holds. Export the model with one opset`,
    );
  }
  /** Whether the node is only being evaluated on constants (folding.ts), so that its steps stay out of the program. */
  get isFolding(): boolean {
    return this.mode.parts !== undefined;
  }
  get builder(): Builder {
    return this.isFolding ? this.context.folding.builder : this.draft.builder;
  }
  get draft(): Draft {
    return this.context.draft;
  }
  /** The masks and counts of axes whose length depends on the data. */
  get counts(): Counts {
    return this.context.counts;
  }
  get inputCount(): number {
    return this.site.inputs.length;
  }
  get outputCount(): number {
    return this.node.outputs.length;
  }

  /** Whether anything reads this output. */
  wants(output: number): boolean {
    return this.site.usages[output] !== undefined;
  }

  input(index: number): Term {
    return this.site.inputs[index] ?? this.invalid(`it has no input ${index + 1}`);
  }
  /** Whether the input is given, and is not empty. */
  has(index: number): boolean {
    return this.site.inputs[index] !== undefined && !this.isEmpty(index);
  }
  isEmpty(index: number): boolean {
    const term = this.site.inputs[index];
    return term !== undefined && isEmpty(term);
  }
  isConstant(index: number): boolean {
    return this.site.inputs[index]?.constant !== undefined;
  }
  shape(index: number): Shape {
    return this.input(index).shape;
  }
  type(index: number): DataType {
    return this.input(index).type;
  }

  tensor(index: number): Tensor {
    return (this.mode.half ?? withInfinities)(this.masked(index));
  }
  /** Scores or an additive mask, which may hold −∞. */
  masked(index: number): Masked {
    return this.view(index, ORDINARY);
  }
  /** A layer's weight or bias slot. What fills it is never held fixed. */
  weight(index: number): Tensor {
    this.noteSlot(index);
    return withInfinities(this.view(index, WEIGHT));
  }
  /** Says that the input is a weight, if the file leaves its weights out (weight-inputs.ts). */
  noteSlot(index: number): void {
    this.context.inputs.slots.note(this.site, index);
  }
  /** A stored weight whose bytes each hold several codes, with its last axis unpacked. Undefined if it is not stored. */
  packedWeight(index: number, bits: 2 | 4): Tensor | undefined {
    let { constant } = this.input(index);
    while (constant?.origin.folded?.site.node.op === "Reshape") constant = constant.parts[0];
    const bytes = constant?.origin.leaf;
    if (!bytes || bytes.size === 0) return undefined;
    const codes = this.ownSteps(this.context.catalogue.codesIn(bytes, bits), WEIGHT);
    return codes.reshape([...this.shape(index).slice(0, -1), -1]);
  }
  index(index: number): Tensor {
    return withInfinities(this.view(index, INDEX));
  }
  mask(index: number): Tensor {
    return withInfinities(this.view(index, MASK));
  }
  /** Held fixed by its role. */
  fixed(index: number, role: Role): Tensor {
    return withInfinities(this.view(index, role));
  }
  optional(index: number, role: "tensor" | "weight" | "index" | "mask" = "tensor"): Tensor | undefined {
    return this.has(index) ? this[role](index) : undefined;
  }

  /** Like `fixed`, but a plain number where it is one. */
  scalar(index: number, role: Role): Operand {
    return (
      (sizeOf(this.shape(index)) === 1 ? this.fixedValues(index, role)?.[0] : undefined) ?? this.fixed(index, role)
    );
  }

  /** The input's numbers, if it is a constant and this role holds all of it fixed. */
  fixedValues(index: number, role: Role): Float64Array | undefined {
    const term = this.input(index);
    if (!term.constant || isCounted(term)) return undefined;
    this.mode.parts?.push({ index, asked: role });
    return this.context.views.fixedValues(term.constant, role);
  }

  /** An input that must be known at import. It holds sizes or axes, unless `role` says otherwise. */
  numbers(index: number, role = SIZE): number[] {
    const term = this.input(index);
    return isCounted(term) || term.tensor?.isStatic === false ? this.needsData(index) : this.lengths(index, role);
  }

  number(index: number, role = SIZE): number {
    const numbers = this.numbers(index, role);
    return numbers.length === 1 ? numbers[0]! : this.invalid(`its input ${index + 1} must be one number`);
  }

  /** Like `numbers`, but a length may be the count of a selection (counts.ts). */
  lengths(index: number, role = SIZE): number[] {
    const term = this.input(index);
    if (isEmpty(term)) return [];
    if (sizeOf(term.shape) > MOST_NUMBERS)
      this.unsupported(`its input ${index + 1} has the shape ${showShape(term.shape)}`);
    if (!term.constant) {
      const lengths =
        term.tensor && !term.selection && !term.live ? this.context.counts.lengthsIn(term.tensor) : undefined;
      if (lengths) this.draft.relyOn(term.tensor!);
      return lengths ?? this.needsData(index);
    }
    this.context.leaves.holdBehind(term.constant, role);
    return Array.from(term.constant.values());
  }

  /** u, with the single numbers held fixed that make it positive, or else at least not negative. */
  positive(u: Tensor): Tensor {
    const { leaves } = this.context;
    return (
      withNumbersHeld(POSITIVE, u, leaves) ??
      withVarianceClipped(u, leaves) ??
      withNumbersHeld(NON_NEGATIVE, u, leaves) ??
      u
    );
  }
  divisor(u: Tensor): Tensor {
    return withNumbersHeld(NON_ZERO, u, this.context.leaves) ?? u;
  }
  /** The numbers are held even if that is not enough, so that the refusal names only what needs a declared range. */
  bounded(u: Tensor): Tensor {
    return u.facts.finite ? u : withNumbersHeld(BOUNDED, u, this.context.leaves, true)!;
  }

  /** An operator's coefficient: a plain number if it is recognised, and otherwise a parameter. */
  coefficient(name: string, otherwise: number): Operand {
    const value = this.peekFloat(name, otherwise);
    return this.hasAttribute(name) ? (this.countedAttribute(name)?.reshape([]) ?? value) : value;
  }
  coefficients(name: string): readonly Operand[] {
    const values = this.peekFloats(name, []);
    const counted = values.length > 0 ? this.countedAttribute(name)?.reshape([-1]) : undefined;
    return values.map((value, at) => counted?.slice(0, at, 1).reshape([]) ?? value);
  }

  /** An attribute whose value must be known at import. If it is not recognised, it is a `frozen` condition. */
  float(name: string, otherwise?: number): number {
    return this.setting(name, this.peekFloat(name, otherwise));
  }
  floats(name: string, otherwise?: readonly number[]): readonly number[] {
    return this.setting(name, this.peekFloats(name, otherwise));
  }
  /** The same for what was read from an attribute of integers that are indices, and not sizes or axes. */
  setting<T>(name: string, value: T, role = settingOf(`${this.op}.${name}`, `the ${name} of ${this.op}`)): T {
    const leaf = this.hasAttribute(name) ? this.attributeLeaf(name) : undefined;
    if (leaf?.size) this.context.leaves.hold(leaf, role);
    return value;
  }

  /** A table of labels or keys that is held in an attribute. */
  table(name: string, values: readonly number[], type: DataType, role: Role): Tensor {
    return this.ownSteps(this.attributeLeaf(name, tensorOfValues(values, [values.length], type)), role);
  }

  /** Weights that are held in an attribute, for `draft.weight`. */
  stored(name: string, shape?: Shape): Stored {
    const attribute = this.attribute(name);
    const { catalogue } = this.context;
    if (shape && sizeOf(shape) !== sizeOf(catalogue.contentsOf(attribute).shape)) {
      this.invalid(`its attribute ${quoted(name)} doesn't fill the shape ${showShape(shape)}`);
    }
    return catalogue.ofAttribute(this.node, attribute, shape).stored;
  }

  attributeWeight(name: string, shape?: Shape): Tensor {
    const stored = this.stored(name, shape);
    if (!this.isFolding) return this.draft.weight(stored, WEIGHT.why);
    // A result with weights of its own is no constant to fold.
    throw new Unfoldable();
  }

  typed(tensor: Tensor, type: DataType): Term {
    return { type, shape: tensor.shape, tensor };
  }
  empty(shape: Shape, type = this.type(0)): Term {
    return shape.includes(0) && shape.every((n) => n >= 0)
      ? { type, shape }
      : this.invalid(`nothing fills ${showShape(shape)}`);
  }
  /** A classifier's scores, which are preferred when the user names no output. */
  scores(tensor: Tensor, type: DataType = "float32"): Term {
    return { ...this.typed(tensor, type), scores: true };
  }

  intern(text: string): number {
    return this.context.vocabulary.intern(text);
  }
  declare(declared: Declared): void {
    Object.assign(this.context.declared, declared);
  }
  producer(index: number): Call | undefined {
    const { producer } = this.input(index);
    return producer && new Call(this.context, producer);
  }
  /** Which entries are missing, if the input is one of the graph's own. */
  missing(index: number): Tensor | undefined {
    const { input } = this.input(index);
    return input === undefined ? undefined : this.context.inputs.missing(input);
  }

  /** The stored tensor in an attribute, as the node's output. */
  storedOutput(name: string): Term {
    return termOfLeaf(this.context.catalogue.ofOutput(this.node, this.attribute(name)));
  }
  nodesReading(name: string): readonly GraphNode[] {
    return this.context.catalogue.nodesReading(name);
  }
  /** The names of the nodes that read a value. */
  readersOf(name: string): readonly string[] {
    return this.context.catalogue.readersOf(name);
  }

  /** The outputs of one of the node's subgraphs, which may read the names around the node. */
  runSubgraph(graph: Graph, inputs: readonly Term[]): Term[] {
    if (graph.inputs.length < inputs.length) this.invalid("its subgraph has too few inputs");
    const { scope } = this.site;
    return this.context.interpreter.run(graph, inputs, { ...scope, parent: scope });
  }
  /** Refuses at once if running the subgraph this often would pass the limit on nodes. */
  demandRoom(graph: Graph, times: number): void {
    this.context.interpreter.demandRoom(graph, times);
  }
  /** In a run, starts the import again with the inputs behind this term as constants. Otherwise it does nothing. */
  demandFeedsOf(term: Term): void {
    this.context.inputs.demandFeedsOf(term);
  }

  /** Set if the input is one truth value among the graph's own inputs. */
  switchAt(index: number): Switch | undefined {
    return this.context.inputs.switchOf(this.input(index));
  }

  /** The same node over other inputs, such as the results of its subgraph. */
  over(inputs: readonly Term[]): Call {
    return new Call(this.context, { ...this.site, inputs });
  }

  private attributeLeaf(name: string, contents?: StoredTensor): Leaf {
    return this.context.catalogue.ofOperator(this.node, this.attribute(name), contents);
  }

  /** Undefined if the attribute is recognised. */
  private countedAttribute(name: string): Tensor | undefined {
    const [leaf, role] = [
      this.attributeLeaf(name),
      { kind: "coefficient", key: `${this.op}.${name}`, why: `the ${name} of ${this.op}` } as const,
    ];
    if (this.context.leaves.fateOf(leaf, role).end === "counted") return this.ownSteps(leaf, role);
    this.context.leaves.hold(leaf, role);
    return undefined;
  }

  /** A stored value that is none of the node's inputs, so that the node's result is no constant to fold. */
  private ownSteps(leaf: Leaf, role: Role): Tensor {
    if (this.isFolding) throw new Unfoldable();
    return withInfinities(this.context.leaves.view(leaf, role));
  }

  private needsData(index: number): never {
    this.demandFeedsOf(this.input(index));
    return this.unsupported(`its input ${index + 1} decides a shape or a count, and depends on the data`);
  }

  private view(index: number, asked: Role): Masked {
    const term = this.input(index);
    if (term.differsByBranch) this.needsData(index);
    if (term.items) this.invalid(`its input ${index + 1} is a sequence`);
    if (isEmpty(term)) this.unsupported(`its input ${index + 1} is empty, of shape ${showShape(term.shape)}`);
    if (this.mode.parts) {
      this.mode.parts.push({ index, asked });
      return { tensor: this.context.folding.standIn(term) };
    }
    if (term.tensor) return { tensor: term.tensor, live: term.live };
    if (isCounted(term)) this.needsData(index);
    return this.context.views.of(term, roleOfOperand(this.site, index, asked, this.mode.role ?? ORDINARY));
  }
}

/** Thrown while folding, to have the node lowered in the program after all. */
export class Unfoldable extends Error {}
